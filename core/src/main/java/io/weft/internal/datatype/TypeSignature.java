package io.weft.internal.datatype;

import java.util.List;

/**
 * The types of the elements of a datatype in the order in which they travel, repeated item after item: MPI's type signature.
 * A message carries a word that sums up its own, and the receiver compares it with the word for as many bytes of its buffer.
 * The word does not depend on how the elements were grouped into datatypes.
 *
 * <pre>
 *  word  = order of a record's component names:8 | set of those names, or 0 if it is no record:12 | types:12
 *  types = the code of the one element type, or {@link #OBJECT}, or from 256 on a digest of several
 * </pre>
 */
public final class TypeSignature {
    /** The code of bytes, which match any type. */
    public static final int BYTES = 0;

    /** The word of a serialized object, which counts as bytes. */
    public static final int OBJECT = 0xFF;

    private static final int FIELD_BITS = 12;
    private static final int FIELD_MASK = (1 << FIELD_BITS) - 1;
    private static final int FIRST_DIGEST = OBJECT + 1;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /** A prime and a primitive root of it, so that swapping two names always changes the digest of their order. */
    private static final int ORDER_MODULUS = 251;

    private static final int ORDER_BASE = 6;

    private final int firstCode;

    /** The bytes from the start that hold elements of the first type. */
    private final long uniformBytes;

    /** Empty for one element. Part i repeats its signature from byte {@code starts[i]} on. */
    private final List<TypeSignature> parts;

    private final long[] starts;
    private final long size;
    private final long hash;
    private final int names;
    private final long recordBytes;

    /** Is shown elements of one size that begin at {@code first}, as far as they lie from one position to another. */
    interface Visitor {
        void visit(long first, int size, long from, long end);
    }

    private TypeSignature(int code, int elementSize) {
        this.firstCode = code;
        this.uniformBytes = Long.MAX_VALUE;
        this.parts = List.of();
        this.starts = new long[0];
        this.size = elementSize;
        this.hash = code + 1L;
        this.names = 0;
        this.recordBytes = 1;
    }

    private TypeSignature(List<TypeSignature> parts, long[] starts) {
        this.firstCode = parts.getFirst().firstCode;
        this.parts = parts;
        this.starts = starts;
        this.size = starts[parts.size()];
        this.uniformBytes = measureUniformStart();
        this.hash = hashOfParts(size);
        this.names = 0;
        this.recordBytes = 1;
    }

    private TypeSignature(TypeSignature components, int names, long recordBytes) {
        this.firstCode = components.firstCode;
        this.uniformBytes = components.uniformBytes;
        this.parts = components.parts;
        this.starts = components.starts;
        this.size = components.size;
        this.hash = components.hash;
        this.names = names;
        this.recordBytes = recordBytes;
    }

    public static TypeSignature ofElement(int code, int size) {
        return new TypeSignature(code, size);
    }

    /** Makes that of parts which follow each other, and of which each has the given bytes and is not empty. */
    public static TypeSignature ofParts(List<TypeSignature> parts, long[] bytes) {
        if (parts.isEmpty()) {
            return ofElement(BYTES, 1);
        }
        TypeSignature first = parts.getFirst();
        if (parts.stream().allMatch(first::isSameAs)) {
            return first;
        }
        long[] starts = new long[parts.size() + 1];
        for (int i = 0; i < parts.size(); i++) {
            starts[i + 1] = starts[i] + bytes[i];
        }
        return new TypeSignature(parts, starts);
    }

    /** Makes that of a record whose components have these types. */
    public TypeSignature ofRecord(RecordCodec codec) {
        return new TypeSignature(this, codec.nameDigest(), codec.size());
    }

    /** Returns the upper fields of the word, for a record with these components. */
    static int digestOfNames(List<String> components) {
        List<String> sorted = components.stream().sorted().toList();
        int order = 0;
        for (String name : components) {
            order = (order * ORDER_BASE + sorted.indexOf(name)) % ORDER_MODULUS;
        }
        int set = 1 + digest(String.join(",", sorted).hashCode(), FIELD_MASK);
        return (order << FIELD_BITS | set) << FIELD_BITS;
    }

    /** Tells whether there are several types of elements. */
    public boolean isMixed() {
        return !parts.isEmpty();
    }

    public boolean isRecord() {
        return names != 0;
    }

    /** Tells whether so many bytes end inside a record, which then could not be made. */
    public boolean cutsRecord(long bytes) {
        return bytes % recordBytes != 0;
    }

    /** Returns the word for the first bytes of a run of items. It allocates nothing. */
    public int word(long bytes) {
        return names
                | (bytes <= uniformBytes
                        ? firstCode
                        : FIRST_DIGEST + digest(hashOfFirst(bytes), FIELD_MASK + 1 - FIRST_DIGEST));
    }

    /** Returns the field of a word that stands for the types. */
    public static int typesOf(int word) {
        return word & FIELD_MASK;
    }

    /** Tells whether bytes with one word may be taken as the other says. Records may have other names, but not the same in another order. */
    public static boolean match(int one, int other) {
        boolean sameNames = ((one ^ other) >>> FIELD_BITS & FIELD_MASK) == 0;
        boolean sameOrder = (one ^ other) >>> (2 * FIELD_BITS) == 0;
        return (sameOrder || !sameNames) && (typesOf(one) == typesOf(other) || isBytes(one) || isBytes(other));
    }

    private static boolean isBytes(int word) {
        return typesOf(word) == BYTES || word == OBJECT;
    }

    /** Walks over a range of positions, among items that begin at an origin. */
    void walk(long origin, long from, long end, Visitor visitor) {
        if (!isMixed()) {
            visitor.visit(origin, (int) size, from, end);
            return;
        }
        while (from < end) {
            long item = from - (from - origin) % size;
            int index = JoinedStorage.indexAt(starts, from - item);
            long until = Math.min(end, item + starts[index + 1]);
            parts.get(index).walk(item + starts[index], from, until, visitor);
            from = until;
        }
    }

    private boolean isSameAs(TypeSignature other) {
        return equals(other) || (!isMixed() && !other.isMixed() && firstCode == other.firstCode);
    }

    private long measureUniformStart() {
        int index = 0;
        while (!parts.get(index).isMixed() && parts.get(index).firstCode == firstCode) {
            index++;
        }
        TypeSignature part = parts.get(index);
        return starts[index] + (part.firstCode == firstCode ? part.uniformBytes : 0);
    }

    /** The hash is a polynomial, so that of two runs of bytes follows from their own, and repeats take logarithmic time. */
    private long hashOfFirst(long bytes) {
        long total = 0;
        long repeated = hash;
        long shift = shift(size);
        for (long count = bytes / size; count > 0; count >>= 1) {
            if ((count & 1) != 0) {
                total = total * shift + repeated;
            }
            repeated = repeated * shift + repeated;
            shift *= shift;
        }
        long rest = bytes % size;
        return total * shift(rest) + hashOfParts(rest);
    }

    private long hashOfParts(long bytes) {
        long total = 0;
        for (int i = 0; i < parts.size() && starts[i] < bytes; i++) {
            long length = Math.min(bytes, starts[i + 1]) - starts[i];
            total = total * shift(length) + parts.get(i).hashOfFirst(length);
        }
        return total;
    }

    /** Returns the factor by which a hash makes way for that of so many bytes. */
    private static long shift(long bytes) {
        long power = 1;
        long square = GOLDEN_RATIO;
        for (long left = bytes; left > 0; left >>= 1) {
            power *= (left & 1) != 0 ? square : 1;
            square *= square;
        }
        return power;
    }

    private static int digest(long value, int bound) {
        return (int) (((value * GOLDEN_RATIO) >>> Integer.SIZE) % bound);
    }
}
