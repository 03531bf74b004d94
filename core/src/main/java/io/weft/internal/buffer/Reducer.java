package io.weft.internal.buffer;

import io.weft.internal.datatype.StorageRange;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.EnumMap;
import java.util.Map;

/**
 * Folds operands from any kind of memory, a tile at a time: {@link #begin}, then {@link #fold} for each operand to the
 * right, then {@link #store}. For another grouping, {@link #push} and {@link #merge} work on a stack of tiles.
 *
 * <p>Operands are first copied to two small arrays that stay in the first-level cache. The compiler vectorises a loop
 * over two arrays with one index, but not one over segments or at unequal offsets, which might overlap. It also means
 * that one kernel serves every kind of buffer.
 */
public final class Reducer {
    /** The most that one tile holds. */
    public static final int TILE_BYTES = 4096;

    private static final int ITEM_PIECE_BYTES = 16 * 1024;
    private static final int DEVICE_PIECE_BYTES = 512 * 1024;

    /** Enough for a balanced tree of 2^15 operands. */
    private static final int MOST_TILES = 16;

    private final Map<ElementType, Tile[]> stacks = new EnumMap<>(ElementType.class);
    private Op op = Op.SUM;
    private ElementType type = ElementType.DOUBLE;
    private Tile[] stack = stackOf(type);
    private int top;
    private int length;

    private static final class Tile {
        final Object array;
        final Span span;

        Tile(ElementType type) {
            array = Array.newInstance(type.javaType(), TILE_BYTES / type.byteSize());
            span = new Span().wrap(array, 0, TILE_BYTES);
        }
    }

    /** Tells whether a reduction is defined for elements of a type. */
    public static boolean supports(Op op, ElementType type) {
        if (op instanceof Op.Builtin builtin) {
            return switch (builtin) {
                case SUM, PRODUCT, MIN, MAX -> type != ElementType.BOOLEAN;
                default -> type != ElementType.FLOAT && type != ElementType.DOUBLE;
            };
        }
        if (op instanceof Op.OfArrays<?> arrays) {
            return arrays.arrayType().getComponentType() == type.javaType();
        }
        return op instanceof Op.OfItems
                || (op instanceof Op.OfInts && type == ElementType.INT)
                || (op instanceof Op.OfLongs && type == ElementType.LONG)
                || (op instanceof Op.OfDoubles && type == ElementType.DOUBLE);
    }

    /** Chooses what the following calls compute. The reduction must support the type. */
    public Reducer select(Op newOp, ElementType newType) {
        op = newOp;
        if (type != newType) {
            type = newType;
            stack = stackOf(newType);
        }
        return this;
    }

    /** Returns the bytes that a reduction must get in one piece. One of items has only {@link #combine}. */
    public static int unit(Op op, ElementType type) {
        return op instanceof Op.OfItems items
                ? Math.clamp(items.type().byteSize(), 1, Integer.MAX_VALUE)
                : type.byteSize();
    }

    /** Takes the leftmost operand, of at most {@link #TILE_BYTES}. */
    public void begin(Span source, long position, int bytes) {
        length = bytes;
        top = 0;
        source.copyTo(position, stack[0].span, 0, bytes);
    }

    /** Takes the next operand to the right. */
    public void push(Span source, long position) {
        if (stack[++top] == null) {
            stack[top] = new Tile(type);
        }
        source.copyTo(position, stack[top].span, 0, length);
    }

    /** Replaces the last two operands by their combination. */
    public void merge() {
        Tile right = stack[top];
        Tile left = stack[top - 1];
        apply(left.array, right.array, length >> Integer.numberOfTrailingZeros(type.byteSize()));
        stack[top--] = left;
        stack[top] = right;
    }

    public void fold(Span source, long position) {
        push(source, position);
        merge();
    }

    public void store(Span target, long position) {
        stack[0].span.copyTo(0, target, position, length);
    }

    /** Combines two operands of any length. The target may be either of them. */
    public void combine(Span left, long leftAt, Span right, long rightAt, Span target, long targetAt, long bytes) {
        if (left.isOnDevice() || right.isOnDevice() || target.isOnDevice()) {
            combineWithDevice(left, leftAt, right, rightAt, target, targetAt, bytes);
            return;
        }
        if (op instanceof Op.OfItems items) {
            int unit = unit(op, type);
            long piece = Math.min(bytes, Math.max(1, ITEM_PIECE_BYTES / unit) * (long) unit);
            MemorySegment first = aligned(piece);
            MemorySegment second = aligned(piece);
            for (long done = 0; done < bytes; done += piece) {
                long part = Math.min(piece, bytes - done);
                left.read(leftAt + done, first, 0, part);
                right.read(rightAt + done, second, 0, part);
                items.function().combine(first.asSlice(0, part), second.asSlice(0, part), part / unit);
                target.write(targetAt + done, second, 0, part);
            }
            return;
        }
        if (op instanceof Op.Builtin builtin
                && (tryInTarget(builtin, left, leftAt, right, rightAt, target, targetAt, bytes)
                        || tryInTarget(builtin, right, rightAt, left, leftAt, target, targetAt, bytes))) {
            return;
        }
        for (long done = 0; done < bytes; done += TILE_BYTES) {
            begin(left, leftAt + done, (int) Math.min(TILE_BYTES, bytes - done));
            fold(right, rightAt + done);
            store(target, targetAt + done);
        }
    }

    /**
     * Where one operand and the target are two arrays at the same index, the target serves as the tile, which saves two of
     * three copies. The built-in reductions commute, so the operand may be either.
     */
    @SuppressWarnings("ReferenceEquality")
    private boolean tryInTarget(
            Op.Builtin builtin,
            Span array,
            long arrayAt,
            Span other,
            long otherAt,
            Span target,
            long targetAt,
            long bytes) {
        Object operand = array.array(stack[0].array.getClass());
        Object results = target.array(stack[0].array.getClass());
        long start = target.offset() + targetAt;
        if (operand == null
                || results == null
                || operand == results
                || array.offset() + arrayAt != start
                || start % type.byteSize() != 0) {
            return false;
        }
        int shift = Integer.numberOfTrailingZeros(type.byteSize());
        for (long done = 0; done < bytes; done += TILE_BYTES) {
            long piece = Math.min(TILE_BYTES, bytes - done);
            other.copyTo(otherAt + done, target, targetAt + done, piece);
            Kernels.combine(builtin, type, operand, results, (int) ((start + done) >> shift), (int)
                    ((start + done + piece) >> shift));
        }
        return true;
    }

    /** What no kernel can do is done on the host, in pieces that are long enough to pay for a copy by the driver. */
    private void combineWithDevice(
            Span left, long leftAt, Span right, long rightAt, Span target, long targetAt, long bytes) {
        if (op instanceof Op.Builtin builtin
                && target.isOnDevice()
                && target.device()
                        .tryCombining(
                                builtin.name(),
                                type.javaType(),
                                new StorageRange(left.storage(), left.offset() + leftAt, bytes),
                                new StorageRange(right.storage(), right.offset() + rightAt, bytes),
                                target.offset() + targetAt)) {
            return;
        }
        int unit = unit(op, type);
        long piece = Math.min(bytes, Math.max(1, DEVICE_PIECE_BYTES / unit) * (long) unit);
        Span first = Span.allocate(piece);
        Span second = Span.allocate(piece);
        for (long done = 0; done < bytes; done += piece) {
            long part = Math.min(piece, bytes - done);
            left.copyTo(leftAt + done, first, 0, part);
            right.copyTo(rightAt + done, second, 0, part);
            combine(first, 0, second, 0, second, 0, part);
            second.copyTo(0, target, targetAt + done, part);
        }
    }

    private static MemorySegment aligned(long bytes) {
        return MemorySegment.ofArray(new long[(int) Math.ceilDiv(bytes, Long.BYTES)]);
    }

    private void apply(Object left, Object right, int count) {
        if (op instanceof Op.Builtin builtin) {
            Kernels.combine(builtin, type, left, right, 0, count);
        } else if (op instanceof Op.OfDoubles doubles) {
            Kernels.combine(doubles.function(), (double[]) left, (double[]) right, count);
        } else if (op instanceof Op.OfLongs longs) {
            Kernels.combine(longs.function(), (long[]) left, (long[]) right, count);
        } else if (op instanceof Op.OfInts ints) {
            Kernels.combine(ints.function(), (int[]) left, (int[]) right, count);
        } else {
            applyToArrays((Op.OfArrays<?>) op, left, right, count);
        }
    }

    private static <A> void applyToArrays(Op.OfArrays<A> op, Object left, Object right, int count) {
        op.function().combine(op.arrayType().cast(left), op.arrayType().cast(right), count);
    }

    private Tile[] stackOf(ElementType elements) {
        Tile[] tiles = stacks.get(elements);
        if (tiles == null) {
            tiles = new Tile[MOST_TILES];
            tiles[0] = new Tile(elements);
            stacks.put(elements, tiles);
        }
        return tiles;
    }
}
