package io.weft.internal.buffer.cuda;

/** Weft's kernels, as text in NVIDIA's portable assembly language. Each is a module of its own, which the driver compiles. */
sealed interface Ptx {
    String ENTRY = "weft";

    /** The threads of a block. */
    int THREADS = 128;

    /** Every device that a driver of CUDA 12 supports can run this. */
    String HEADER = """
            .version 6.0
            .target sm_50
            .address_size 64
            """;

    String text();

    /** Carries out a {@link RunTable}, in accesses of so many bytes. */
    record Copy(int width) implements Ptx {
        @Override
        public String text() {
            return HEADER + """
                    .visible .entry %1$s(.param .u64 table)
                    {
                        .reg .pred done;
                        .reg .b32 index;
                        .reg .b64 entry, source, sourceStride, target, targetStride, length, bytes, at, run, within, from, to, value;
                        ld.param.u64 entry, [table];
                        cvta.to.global.u64 entry, entry;
                        mov.u32 index, %%ctaid.x;
                        mad.wide.u32 entry, index, %2$s, entry;
                        ld.global.u64 source, [entry];
                        ld.global.u64 sourceStride, [entry+8];
                        ld.global.u64 target, [entry+16];
                        ld.global.u64 targetStride, [entry+24];
                        ld.global.u64 length, [entry+32];
                        ld.global.u64 bytes, [entry+40];
                        cvta.to.global.u64 source, source;
                        cvta.to.global.u64 target, target;
                        mov.u32 index, %%tid.x;
                        mul.wide.u32 at, index, %3$s;
                    NEXT:
                        setp.ge.u64 done, at, bytes;
                        @done ret;
                        div.u64 run, at, length;
                        rem.u64 within, at, length;
                        mad.lo.s64 from, run, sourceStride, source;
                        add.s64 from, from, within;
                        mad.lo.s64 to, run, targetStride, target;
                        add.s64 to, to, within;
                        ld.global.u%4$s value, [from];
                        st.global.u%4$s [to], value;
                        add.s64 at, at, %5$s;
                        bra NEXT;
                    }
                    """.formatted(ENTRY, RunTable.ENTRY_BYTES, width, width * Byte.SIZE, width * THREADS);
        }
    }

    /**
     * Combines two vectors into a third, which may be either of them. Integers are widened to 64 bits, and cut when they are stored.
     *
     * @param op the name of a constant of {@code Op.Builtin}
     * @param element the Java type of the elements
     */
    record Reduction(String op, Class<?> element) implements Ptx {
        @Override
        public String text() {
            return HEADER
                    + """
                    .visible .entry %1$s(.param .u64 lefts, .param .u64 rights, .param .u64 results, .param .u64 size)
                    {
                        .reg .pred done, p, q;
                        .reg .b32 index, thread;
                        .reg .b64 left, right, result, bytes, at, step, address;
                        .reg .b%2$s a, b, c, both;
                        ld.param.u64 left, [lefts];
                        ld.param.u64 right, [rights];
                        ld.param.u64 result, [results];
                        ld.param.u64 bytes, [size];
                        cvta.to.global.u64 left, left;
                        cvta.to.global.u64 right, right;
                        cvta.to.global.u64 result, result;
                        mov.u32 index, %%ctaid.x;
                        mov.u32 thread, %%tid.x;
                        mad.lo.u32 index, index, %3$s, thread;
                        mul.wide.u32 at, index, %4$s;
                        mov.u32 index, %%nctaid.x;
                        mul.wide.u32 step, index, %5$s;
                    NEXT:
                        setp.ge.u64 done, at, bytes;
                        @done ret;
                        add.s64 address, left, at;
                        ld.global.%6$s a, [address];
                        add.s64 address, right, at;
                        ld.global.%6$s b, [address];
                        %7$s
                        add.s64 address, result, at;
                        st.global.%6$s [address], c;
                        add.s64 at, at, step;
                        bra NEXT;
                    }
                    """.formatted(
                                    ENTRY,
                                    element == float.class ? Float.SIZE : Long.SIZE,
                                    THREADS,
                                    width(),
                                    width() * THREADS,
                                    type(),
                                    element == float.class || element == double.class ? ofReals() : ofIntegers());
        }

        /** Returns the bytes of an element. */
        int width() {
            return Integer.parseInt(type().substring(1)) / Byte.SIZE;
        }

        private String type() {
            return switch (element.getName()) {
                case "boolean" -> "u8";
                case "byte" -> "s8";
                case "char" -> "u16";
                case "short" -> "s16";
                case "int" -> "s32";
                case "long" -> "s64";
                case "float" -> "f32";
                case "double" -> "f64";
                default -> throw new IllegalArgumentException("no kernel takes " + element);
            };
        }

        private String ofIntegers() {
            return switch (element == boolean.class ? op.replace("BIT_", "") : op) {
                case "SUM" -> "add.s64 c, a, b;";
                case "PRODUCT" -> "mul.lo.s64 c, a, b;";
                case "MIN" -> "min.s64 c, a, b;";
                case "MAX" -> "max.s64 c, a, b;";
                case "AND" -> logical("and");
                case "OR" -> logical("or");
                case "XOR" -> logical("xor");
                case "BIT_AND" -> "and.b64 c, a, b;";
                case "BIT_OR" -> "or.b64 c, a, b;";
                case "BIT_XOR" -> "xor.b64 c, a, b;";
                default -> throw new IllegalArgumentException("no kernel computes " + this);
            };
        }

        private static String logical(String instruction) {
            return """
                    setp.ne.s64 p, a, 0;
                    setp.ne.s64 q, b, 0;
                    %s.pred p, p, q;
                    selp.b64 c, 1, 0, p;
                    """.formatted(instruction);
        }

        private String ofReals() {
            return switch (op) {
                case "SUM" -> "add.rn." + type() + " c, a, b;";
                case "PRODUCT" -> "mul.rn." + type() + " c, a, b;";
                case "MIN" -> extreme("lt", "or");
                case "MAX" -> extreme("gt", "and");
                default -> throw new IllegalArgumentException("no kernel computes " + this);
            };
        }

        /** Follows {@link Math#min(double, double)}: a NaN wins, unlike in PTX's own {@code min}, and the sign decides between zeros. */
        private String extreme(String comparison, String ofSigns) {
            return """
                    setp.%1$s.f%3$s p, a, b;
                    setp.nan.f%3$s q, a, a;
                    or.pred p, p, q;
                    selp.b%3$s c, a, b, p;
                    setp.eq.f%3$s p, a, b;
                    %2$s.b%3$s both, a, b;
                    selp.b%3$s c, both, c, p;
                    """.formatted(comparison, ofSigns, width() * Byte.SIZE);
        }
    }
}
