package io.weft.c;

import io.weft.memory.Datatype;
import java.util.List;
import java.util.Map;

/** The predefined datatypes, with their handles and what they are on 64-bit Linux. Fortran's have gfortran's sizes. */
enum NamedType {
    AINT(0x201, Datatype.LONG),
    COUNT(0x202, Datatype.LONG),
    OFFSET(0x203, Datatype.LONG),
    LB(0x204, Datatype.BYTE.contiguous(0).resized(0, 0)),
    UB(0x205, LB.datatype),
    PACKED(0x207, Datatype.BYTE),
    SHORT(0x208, Datatype.SHORT),
    INT(0x209, Datatype.INT),
    LONG(0x20a, Datatype.LONG),
    LONG_LONG_INT(0x20b, Datatype.LONG),
    UNSIGNED_SHORT(0x20c, Datatype.UNSIGNED_SHORT),
    UNSIGNED(0x20d, Datatype.UNSIGNED_INT),
    UNSIGNED_LONG(0x20e, Datatype.UNSIGNED_LONG),
    UNSIGNED_LONG_LONG(0x20f, Datatype.UNSIGNED_LONG),
    FLOAT(0x210, Datatype.FLOAT),
    C_COMPLEX(0x212, Datatype.FLOAT_COMPLEX),
    CXX_FLOAT_COMPLEX(0x213, Datatype.FLOAT_COMPLEX),
    DOUBLE(0x214, Datatype.DOUBLE),
    C_DOUBLE_COMPLEX(0x216, Datatype.DOUBLE_COMPLEX),
    CXX_DOUBLE_COMPLEX(0x217, Datatype.DOUBLE_COMPLEX),
    LOGICAL(0x218, Datatype.INT),
    INTEGER(0x219, Datatype.INT),
    REAL(0x21a, Datatype.FLOAT),
    COMPLEX(0x21b, Datatype.FLOAT_COMPLEX),
    DOUBLE_PRECISION(0x21c, Datatype.DOUBLE),
    DOUBLE_COMPLEX(0x21d, Datatype.DOUBLE_COMPLEX),
    CHARACTER(0x21e, Datatype.BYTE),
    LONG_DOUBLE(0x220, Datatype.LONG_DOUBLE),
    C_LONG_DOUBLE_COMPLEX(0x224, Datatype.LONG_DOUBLE_COMPLEX),
    CXX_LONG_DOUBLE_COMPLEX(0x225, Datatype.LONG_DOUBLE_COMPLEX),
    FLOAT_INT(0x228, Datatype.FLOAT_INT),
    DOUBLE_INT(0x229, Datatype.DOUBLE_INT),
    LONG_INT(0x22a, Datatype.LONG_INT),
    TWO_INT(0x22b, Datatype.INT_INT),
    SHORT_INT(0x22c, Datatype.SHORT_INT),
    LONG_DOUBLE_INT(0x22d, Datatype.LONG_DOUBLE_INT),
    TWO_REAL(0x230, Datatype.FLOAT_FLOAT),
    TWO_DOUBLE_PRECISION(0x231, Datatype.DOUBLE_DOUBLE),
    TWO_INTEGER(0x232, Datatype.INT_INT),
    C_BOOL(0x238, Datatype.BOOLEAN),
    CXX_BOOL(0x239, Datatype.BOOLEAN),
    WCHAR(0x23c, Datatype.INT),
    INT8_T(0x240, Datatype.BYTE),
    UINT8_T(0x241, Datatype.UNSIGNED_BYTE),
    CHAR(0x243, Datatype.BYTE),
    SIGNED_CHAR(0x244, Datatype.BYTE),
    UNSIGNED_CHAR(0x245, Datatype.UNSIGNED_BYTE),
    BYTE(0x247, Datatype.BYTE),
    INT16_T(0x248, Datatype.SHORT),
    UINT16_T(0x249, Datatype.UNSIGNED_SHORT),
    INT32_T(0x250, Datatype.INT),
    UINT32_T(0x251, Datatype.UNSIGNED_INT),
    INT64_T(0x258, Datatype.LONG),
    UINT64_T(0x259, Datatype.UNSIGNED_LONG),
    LOGICAL1(0x2c0, Datatype.BYTE),
    INTEGER1(0x2c1, Datatype.BYTE),
    LOGICAL2(0x2c8, Datatype.SHORT),
    INTEGER2(0x2c9, Datatype.SHORT),
    REAL2(0x2ca, Datatype.HALF),
    LOGICAL4(0x2d0, Datatype.INT),
    INTEGER4(0x2d1, Datatype.INT),
    REAL4(0x2d2, Datatype.FLOAT),
    COMPLEX4(0x2d3, Datatype.HALF_COMPLEX),
    LOGICAL8(0x2d8, Datatype.LONG),
    INTEGER8(0x2d9, Datatype.LONG),
    REAL8(0x2da, Datatype.DOUBLE),
    COMPLEX8(0x2db, Datatype.FLOAT_COMPLEX),
    LOGICAL16(0x2e0, Datatype.INT128),
    INTEGER16(0x2e1, Datatype.INT128),
    REAL16(0x2e2, Datatype.QUAD),
    COMPLEX16(0x2e3, Datatype.DOUBLE_COMPLEX),
    COMPLEX32(0x2eb, Datatype.QUAD_COMPLEX);

    /** The standard's other names for some. */
    static final Map<String, NamedType> SYNONYMS =
            Map.of("MPI_LONG_LONG", LONG_LONG_INT, "MPI_C_FLOAT_COMPLEX", C_COMPLEX);

    final int handle;

    @SuppressWarnings("ImmutableEnumChecker")
    final Datatype datatype;

    NamedType(int handle, Datatype datatype) {
        this.handle = handle;
        this.datatype = datatype;
    }

    boolean isLogical() {
        return name().startsWith("LOGICAL");
    }

    boolean isPair() {
        return handle >= FLOAT_INT.handle && handle <= TWO_INTEGER.handle;
    }

    /** Returns the value and the location of a pair, and otherwise nothing. */
    List<NamedType> members() {
        if (!isPair()) {
            return List.of();
        }
        NamedType value = valueOf(name().replaceFirst("^TWO_|_INT$", ""));
        return List.of(value, name().startsWith("TWO_") ? value : INT);
    }

    @Override
    public String toString() {
        return "MPI_" + name().replace("TWO_", "2");
    }
}
