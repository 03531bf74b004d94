package io.weft.c;

import io.weft.memory.Datatype;
import java.lang.foreign.MemorySegment;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The properties of the Fortran compiler. They are gfortran's defaults until a Fortran binding sets others, which it may do once. */
final class FortranAbi {
    private static final List<NamedType> DEFAULT_KINDS =
            List.of(NamedType.LOGICAL, NamedType.INTEGER, NamedType.REAL, NamedType.DOUBLE_PRECISION);

    private static boolean hasInfo;
    private static boolean hasBooleans;
    private static volatile long truth = 1;

    private FortranAbi() {}

    static Info abiGetFortranInfo() {
        Map<String, String> entries = new LinkedHashMap<>();
        for (NamedType kind : DEFAULT_KINDS) {
            entries.put(key(kind, "size"), Long.toString(bytesOf(kind)));
        }
        for (NamedType optional : EnumSet.range(NamedType.LOGICAL1, NamedType.COMPLEX32)) {
            entries.put(key(optional, "supported"), "true");
        }
        entries.put(key(NamedType.DOUBLE_COMPLEX, "supported"), "true");
        return new Info(entries);
    }

    /** Datatypes that were derived earlier keep their sizes. */
    static synchronized void abiSetFortranInfo(Info info) {
        if (hasInfo) {
            throw new Failure(Abi.ERR_ABI, "the sizes of Fortran's types have been set already");
        }
        int logical = sizeIn(info, NamedType.LOGICAL, 1, 2, 4, 8);
        int integer = sizeIn(info, NamedType.INTEGER, 2, 4, 8);
        int real = sizeIn(info, NamedType.REAL, 4, 8);
        int twice = sizeIn(info, NamedType.DOUBLE_PRECISION, 8, 16);
        Map<NamedType, NamedType> meanings = new EnumMap<>(NamedType.class);
        meanings.put(NamedType.LOGICAL, NamedType.valueOf("LOGICAL" + logical));
        meanings.put(NamedType.INTEGER, NamedType.valueOf("INTEGER" + integer));
        meanings.put(NamedType.REAL, NamedType.valueOf("REAL" + real));
        meanings.put(NamedType.COMPLEX, NamedType.valueOf("COMPLEX" + 2 * real));
        meanings.put(NamedType.DOUBLE_PRECISION, NamedType.valueOf("REAL" + twice));
        meanings.put(NamedType.DOUBLE_COMPLEX, NamedType.valueOf("COMPLEX" + 2 * twice));
        meanings.forEach((kind, sized) -> redefine(kind, sized.datatype));
        redefine(
                NamedType.TWO_INTEGER,
                integer == 2 ? Datatype.SHORT_SHORT : integer == 4 ? Datatype.INT_INT : Datatype.LONG_LONG);
        redefine(NamedType.TWO_REAL, real == 4 ? Datatype.FLOAT_FLOAT : Datatype.DOUBLE_DOUBLE);
        redefine(NamedType.TWO_DOUBLE_PRECISION, twice == 8 ? Datatype.DOUBLE_DOUBLE : Datatype.QUAD_QUAD);
        hasInfo = true;
    }

    static boolean abiGetFortranBooleans(int bytes, long trueAt, long falseAt) {
        MemorySegment value = logicalAt(trueAt, bytes).fill((byte) (truth < 0 ? -1 : 0));
        MemorySegment.copy(MemorySegment.ofArray(new long[] {truth}), 0, value, 0, Math.min(bytes, Long.BYTES));
        logicalAt(falseAt, bytes).fill((byte) 0);
        return true;
    }

    /** Compilers use 1 or -1 for true. */
    static synchronized void abiSetFortranBooleans(int bytes, long trueAt, long falseAt) {
        MemorySegment given = logicalAt(trueAt, bytes);
        MemorySegment expected = MemorySegment.ofArray(new byte[bytes]);
        if (hasBooleans) {
            throw new Failure(Abi.ERR_ABI, "the values of Fortran's logicals have been set already");
        } else if (logicalAt(falseAt, bytes).mismatch(expected) >= 0) {
            throw new Failure(Abi.ERR_ABI, "Weft needs 0 as the value of .FALSE.");
        }
        expected.asSlice(0, 1).fill((byte) 1);
        boolean isOne = given.mismatch(expected) < 0;
        if (!isOne && given.mismatch(expected.fill((byte) -1)) >= 0) {
            throw new Failure(Abi.ERR_ABI, "Weft needs 1 or -1 as the value of .TRUE.");
        }
        truth = isOne ? 1 : -1;
        hasBooleans = true;
    }

    /** Returns the operation that gives the compiler's own true. The logical ones give 1. */
    static NamedOp forLogicals(NamedOp op) {
        return switch (op) {
            case LAND -> truth == 1 ? op : NamedOp.BAND;
            case LOR -> truth == 1 ? op : NamedOp.BOR;
            case LXOR -> truth == 1 ? op : NamedOp.BXOR;
            default -> op;
        };
    }

    private static MemorySegment logicalAt(long address, int bytes) {
        if (Integer.bitCount(bytes) != 1 || bytes < 1 || bytes > NamedType.LOGICAL16.datatype.byteSize()) {
            throw new Failure(Abi.ERR_ARG, "a logical has 1, 2, 4, 8 or 16 bytes, and not " + bytes);
        }
        return C.MEMORY.asSlice(C.checked(address), bytes);
    }

    private static int sizeIn(Info info, NamedType kind, int... possible) {
        String value = info.get(key(kind, "size"));
        for (int bytes : possible) {
            if (value == null ? bytes == bytesOf(kind) : value.strip().equals(Integer.toString(bytes))) {
                return bytes;
            }
        }
        throw new Failure(Abi.ERR_ABI, "Weft has no " + kind + " of " + value + " bytes");
    }

    private static void redefine(NamedType kind, Datatype datatype) {
        if (datatype.byteSize() != bytesOf(kind)) {
            Type.predefine(kind, datatype);
        }
    }

    private static long bytesOf(NamedType kind) {
        return Type.of(kind.handle).datatype.byteSize();
    }

    private static String key(NamedType type, String property) {
        return type.toString().toLowerCase(Locale.ROOT) + "_" + property;
    }
}
