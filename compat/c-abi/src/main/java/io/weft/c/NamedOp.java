package io.weft.c;

import io.weft.memory.Op;
import org.jspecify.annotations.Nullable;

/** The predefined reductions, with their handles. */
enum NamedOp {
    SUM(0x21, Op.SUM),
    MIN(0x22, Op.MIN),
    MAX(0x23, Op.MAX),
    PROD(0x24, Op.PRODUCT),
    BAND(0x28, Op.BIT_AND),
    BOR(0x29, Op.BIT_OR),
    BXOR(0x2a, Op.BIT_XOR),
    LAND(0x30, Op.AND),
    LOR(0x31, Op.OR),
    LXOR(0x32, Op.XOR),
    MINLOC(0x38, Op.MIN_LOCATION),
    MAXLOC(0x39, Op.MAX_LOCATION),
    REPLACE(0x3c, null),
    NO_OP(0x3d, null);

    final int handle;

    /** Null for those that only a window takes. */
    @SuppressWarnings("ImmutableEnumChecker")
    final @Nullable Op op;

    NamedOp(int handle, @Nullable Op op) {
        this.handle = handle;
        this.op = op;
    }
}
