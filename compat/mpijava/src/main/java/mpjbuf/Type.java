package mpjbuf;

/** The type of the elements in a section of a {@link Buffer}. */
public enum Type {
    BYTE,
    CHAR,
    SHORT,
    BOOLEAN,
    INT,
    LONG,
    FLOAT,
    DOUBLE
}
