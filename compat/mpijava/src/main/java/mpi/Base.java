package mpi;

import io.weft.memory.ElementType;

/** What a datatype is made of. An object takes the place of one byte in a layout. */
enum Base {
    NONE(ElementType.BYTE),
    BYTE(ElementType.BYTE),
    CHAR(ElementType.CHAR),
    SHORT(ElementType.SHORT),
    BOOLEAN(ElementType.BOOLEAN),
    INT(ElementType.INT),
    LONG(ElementType.LONG),
    FLOAT(ElementType.FLOAT),
    DOUBLE(ElementType.DOUBLE),
    PACKED(ElementType.BYTE),
    OBJECT(ElementType.BYTE);

    final ElementType element;

    Base(ElementType element) {
        this.element = element;
    }
}
