package io.weft.internal.binding;

import io.weft.memory.Datatype;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Counts a message's elements as {@code MPI_Get_elements} does. It differs from {@link Datatype#elementsIn} in that a
 * number made of several Java elements, such as a complex one, counts as one.
 *
 * @param numbers the datatypes that count as one element
 */
public record BasicElements(Set<Datatype> numbers) {
    /** For a binding whose only such numbers are the complex ones. */
    public static final BasicElements OF_JAVA =
            new BasicElements(Set.of(Datatype.FLOAT_COMPLEX, Datatype.DOUBLE_COMPLEX));

    /** Counts the elements in the first bytes of a message, unless those end inside an element. */
    public OptionalLong count(Datatype type, long bytes) {
        long size = type.byteSize();
        if (bytes == 0 || size == 0) {
            return type.elementsIn(bytes);
        } else if (numbers.contains(type)) {
            return bytes % size == 0 ? OptionalLong.of(bytes / size) : OptionalLong.empty();
        }
        return switch (type.combiner()) {
            case NAMED -> type.elementsIn(bytes);
            case STRUCT -> countInStructs(type, bytes);
            default -> count(type.types().getFirst(), bytes);
        };
    }

    /** Returns the bytes that the first elements of a message take. */
    public long bytesOf(Datatype type, long elements) {
        if (elements == 0 || type.byteSize() == 0) {
            return 0;
        } else if (numbers.contains(type)) {
            return elements * type.byteSize();
        }
        return switch (type.combiner()) {
            case NAMED -> type.bytesOf(elements);
            case STRUCT -> bytesInStructs(type, elements);
            default -> bytesOf(type.types().getFirst(), elements);
        };
    }

    private OptionalLong countInStructs(Datatype struct, long bytes) {
        long[] lengths = struct.numbers();
        long perItem = 0;
        for (int i = 0; i < struct.types().size(); i++) {
            perItem += elementsOf(struct.types().get(i), lengths[i]);
        }
        long counted = bytes / struct.byteSize() * perItem;
        long left = bytes % struct.byteSize();
        for (int i = 0; left > 0; i++) {
            Datatype member = struct.types().get(i);
            long taken = Math.min(left, lengths[i] * member.byteSize());
            OptionalLong within = count(member, taken);
            if (within.isEmpty()) {
                return within;
            }
            counted += within.getAsLong();
            left -= taken;
        }
        return OptionalLong.of(counted);
    }

    private long bytesInStructs(Datatype struct, long elements) {
        long[] lengths = struct.numbers();
        long perItem = elementsOf(struct, 1);
        long bytes = elements / perItem * struct.byteSize();
        long left = elements % perItem;
        for (int i = 0; left > 0; i++) {
            Datatype member = struct.types().get(i);
            long taken = Math.min(left, elementsOf(member, lengths[i]));
            bytes += bytesOf(member, taken);
            left -= taken;
        }
        return bytes;
    }

    private long elementsOf(Datatype type, long items) {
        return count(type, items * type.byteSize()).orElseThrow();
    }
}
