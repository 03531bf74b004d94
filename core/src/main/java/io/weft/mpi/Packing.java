package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.buffer.Reducer;
import io.weft.internal.buffer.Span;
import io.weft.internal.buffer.WideNumbers;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * Copies and combines buffers on this rank alone. A packed buffer holds the elements one after another with no header, so
 * it takes {@link Buf#byteSize()} bytes and can be sent to a receive of the unpacked type. Use {@link Buf#slice} to pack
 * several buffers into one.
 */
public final class Packing {
    private static final int PIECE_BYTES = 16 * 1024;

    private Packing() {}

    /** Copies the elements of a buffer to the start of another, and returns their bytes. */
    public static long pack(Buf data, Buf packed) {
        return copy("pack", data, packed, data, false);
    }

    /** Fills a buffer from the start of a packed one, and returns the bytes that it took. */
    public static long unpack(Buf packed, Buf buffer) {
        return copy("unpack", packed, buffer, buffer, false);
    }

    /** Is {@link #pack} into MPI's portable form external32, which is big-endian. Each element keeps its size in Java, and numbers of 16 bytes are refused. */
    public static long packExternal(Buf data, Buf packed) {
        return copy("packExternal", data, packed, data, true);
    }

    /** Is {@link #unpack} from external32. */
    public static long unpackExternal(Buf packed, Buf buffer) {
        return copy("unpackExternal", packed, buffer, buffer, true);
    }

    /** Sets each item on the right to the combination of the left one and itself: MPI's reduce-local. */
    public static void reduce(Buf left, Buf right, Op op) {
        String call = "reduce";
        Argument input = new Argument().wrap(left);
        Argument result = new Argument().wrap(right);
        Span output = result.span;
        requireFit(call, input.span, output, input.bytes());
        if (!input.matches(result, input.bytes())) {
            throw new WeftException(
                    ErrorClass.TYPE,
                    call + " of " + left + " with " + right + ": " + input.difference(result, input.bytes()));
        }
        Op resolved = input.resolve(op);
        if (resolved == null) {
            throw new WeftException(ErrorClass.OPERATION, call + ": " + input.whyNot(op));
        }
        if (input.isBytesFor(result, op)) {
            throw new WeftException(
                    ErrorClass.TYPE, call + " of bytes with " + right + "; give both the same type with `as`");
        }
        input.separateFrom(result);
        new Reducer().select(resolved, left.elementType()).combine(input.span, 0, output, 0, output, 0, input.bytes());
    }

    private static long copy(String call, Buf from, Buf to, Buf typed, boolean external) {
        Argument source = new Argument().wrap(from);
        Argument target = new Argument().wrap(to);
        requireFit(call, source.span, target.span, typed.byteSize());
        source.wrapSlice(source, 0, typed.byteSize());
        source.separateFrom(target);
        if (external) {
            convert(source.span, target.span, typed);
        } else {
            source.span.copyTo(0, target.span, 0, typed.byteSize());
        }
        return typed.byteSize();
    }

    private static void convert(Span source, Span target, Buf typed) {
        if (WideNumbers.occurIn(typed.datatype())) {
            throw new WeftException(
                    ErrorClass.UNSUPPORTED, "only C converts numbers of 16 bytes to and from external32");
        }
        MemorySegment piece = MemorySegment.ofArray(new byte[(int) Math.min(PIECE_BYTES, typed.byteSize())]);
        long[] position = {0};
        typed.datatype().forEachElementRun(typed.count(), (type, count) -> {
            ValueLayout word = switch (type.byteSize()) {
                case Long.BYTES -> ValueLayout.JAVA_LONG_UNALIGNED;
                case Integer.BYTES -> ValueLayout.JAVA_INT_UNALIGNED;
                case Short.BYTES -> ValueLayout.JAVA_SHORT_UNALIGNED;
                default -> ValueLayout.JAVA_BYTE;
            };
            long end = position[0] + count * type.byteSize();
            while (position[0] < end) {
                long bytes = Math.min(PIECE_BYTES, end - position[0]);
                source.read(position[0], piece, 0, bytes);
                MemorySegment.copy(
                        piece, word, 0, piece, word.withOrder(ByteOrder.BIG_ENDIAN), 0, bytes / type.byteSize());
                target.write(position[0], piece, 0, bytes);
                position[0] += bytes;
            }
        });
    }

    private static void requireFit(String call, Span source, Span target, long bytes) {
        String unreadable = source.obstacle(false);
        String obstacle = unreadable != null ? unreadable : target.obstacle(true);
        if (obstacle != null) {
            throw new WeftException(
                    ErrorClass.BUFFER,
                    call + " cannot " + (unreadable != null ? "read" : "write to") + " its buffer: " + obstacle);
        }
        if (Math.min(source.bytes(), target.bytes()) < bytes) {
            throw new WeftException(
                    ErrorClass.TRUNCATED,
                    call + " of " + bytes + " bytes with a buffer that holds "
                            + Math.min(source.bytes(), target.bytes()));
        }
    }
}
