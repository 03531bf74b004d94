package io.weft.memory;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.datatype.Shape;
import io.weft.internal.datatype.TypeSignature;
import java.util.List;
import java.util.Optional;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The type map of a datatype, as blocks of older ones, and the bounds that the standard derives from it.
 *
 * @param element the type of all its elements, or null if there are several types or no element
 * @param marked whether the bounds were set by hand, here or in a part, and so do not follow from the elements
 */
record TypeMap(
        List<Block> blocks,
        Shape shape,
        TypeSignature signature,
        @Nullable ElementType element,
        long elements,
        int alignment,
        Range data,
        Range bounds,
        boolean marked,
        int depth) {
    private static final int DEEPEST = 256;

    /** Items of one type, each a stride after the one before. Distances are in bytes. */
    record Block(long displacement, long count, long stride, TypeMap item) {
        Block {
            if (count < 0) {
                throw new WeftException(ErrorClass.COUNT, "a datatype with a count of " + count);
            }
        }

        Range cover(Range ofItem) {
            long last = Math.multiplyExact(count - 1, stride);
            return new Range(
                    Math.addExact(Math.addExact(displacement, Math.min(0, last)), ofItem.lower),
                    Math.addExact(Math.addExact(displacement, Math.max(0, last)), ofItem.upper));
        }
    }

    record Range(long lower, long upper) {
        static final Range NONE = new Range(0, 0);

        long length() {
            return Math.subtractExact(upper, lower);
        }

        Range span(Range other) {
            return new Range(Math.min(lower, other.lower), Math.max(upper, other.upper));
        }
    }

    static TypeMap of(ElementType type) {
        Range range = new Range(0, type.byteSize());
        return new TypeMap(
                List.of(),
                new Shape.Run(0, type.byteSize()),
                type.signature(),
                type,
                1,
                type.byteSize(),
                range,
                range,
                false,
                0);
    }

    /** Throws {@link ArithmeticException} if a size or a bound does not fit in a long. */
    static TypeMap of(List<Block> all) {
        List<Block> used = all.stream().filter(block -> block.count > 0).toList();
        List<Block> blocks =
                used.stream().filter(block -> block.item.size() > 0).toList();
        int depth =
                1 + blocks.stream().mapToInt(block -> block.item.depth).max().orElse(0);
        if (depth > DEEPEST) {
            throw new WeftException(ErrorClass.TYPE, "datatypes may be nested " + DEEPEST + " deep");
        }
        long size = 0;
        long elements = 0;
        for (Block block : blocks) {
            size = Math.addExact(size, Math.multiplyExact(block.count, block.item.size()));
            elements += block.count * block.item.elements;
        }
        int alignment =
                blocks.stream().mapToInt(block -> block.item.alignment).max().orElse(1);
        Range data = blocks.stream()
                .map(block -> block.cover(block.item.data))
                .reduce(Range::span)
                .orElse(Range.NONE);
        Optional<Range> markers = used.stream()
                .filter(block -> block.item.marked)
                .map(block -> block.cover(block.item.bounds))
                .reduce(Range::span);
        // Each item keeps its padding, so that memory of the whole's extent holds an array of any part.
        Range filled = blocks.stream()
                .map(block -> block.cover(block.item.bounds))
                .reduce(Range::span)
                .orElse(Range.NONE);
        Range padded = new Range(filled.lower, Math.addExact(filled.upper, Math.floorMod(-filled.length(), alignment)));
        Shape shape = Shape.sequence(blocks.stream()
                .map(block -> Shape.repeat(block.count, block.stride, block.item.shape)
                        .shifted(block.displacement))
                .toList());
        ElementType first = blocks.isEmpty() ? null : blocks.getFirst().item.element;
        boolean alike = blocks.stream().allMatch(block -> block.item.element == first);
        return new TypeMap(
                blocks,
                shape,
                signatureOf(blocks),
                alike ? first : null,
                elements,
                alignment,
                data,
                markers.orElse(padded),
                markers.isPresent(),
                depth);
    }

    private static TypeSignature signatureOf(List<Block> blocks) {
        return TypeSignature.ofParts(
                blocks.stream().map(block -> block.item.signature).toList(),
                blocks.stream()
                        .mapToLong(block -> block.count * block.item.size())
                        .toArray());
    }

    long size() {
        return shape.size();
    }

    long extent() {
        return bounds.length();
    }

    /** Returns a block of items that follow each other. */
    Block block(long displacement, long count) {
        return new Block(displacement, count, extent(), this);
    }

    TypeMap times(long count) {
        return of(List.of(block(0, count)));
    }

    TypeMap resized(long lower, long extent) {
        return new TypeMap(
                blocks,
                shape,
                signature,
                element,
                elements,
                alignment,
                data,
                new Range(lower, Math.addExact(lower, extent)),
                true,
                depth);
    }

    TypeMap aligned(int bytes) {
        return new TypeMap(
                blocks, shape, signature, element, elements, Math.max(alignment, bytes), data, bounds, marked, depth);
    }

    /** Counts the elements in the first bytes of a run of items, or returns -1 if those end inside an element. */
    long elementsIn(long bytes) {
        if (size() == 0) {
            return bytes == 0 ? 0 : -1;
        }
        long counted = bytes / size() * elements;
        long left = bytes % size();
        for (Block block : blocks) {
            long whole = block.count * block.item.size();
            if (left < whole) {
                long within = block.item.elementsIn(left);
                return within < 0 ? within : counted + within;
            }
            counted += block.count * block.item.elements;
            left -= whole;
        }
        return left == 0 ? counted : -1;
    }

    void forEachElementRun(long items, ObjLongConsumer<ElementType> visitor) {
        if (element != null) {
            visitor.accept(element, items * elements);
            return;
        }
        for (long i = 0; i < items && size() > 0; i++) {
            blocks.forEach(block -> block.item.forEachElementRun(block.count, visitor));
        }
    }
}
