package io.weft.mpi;

import static java.util.Objects.requireNonNullElse;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.buffer.Reducer;
import io.weft.internal.buffer.Span;
import io.weft.internal.buffer.TypeMatching;
import io.weft.internal.buffer.WideNumbers;
import io.weft.internal.datatype.ByteSwappedStorage;
import io.weft.internal.datatype.TypeSignature;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import java.nio.ByteOrder;

/**
 * Copies and combines buffers on this rank alone. A packed buffer holds the elements one after another with no header, so
 * it takes {@link Buf#byteSize()} bytes and can be sent to a receive of the unpacked type. Use {@link Buf#slice} to pack
 * several buffers into one.
 */
public final class Packing {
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
        Span bytes = external ? bigEndian(source.span, typed) : source.span;
        bytes.copyTo(0, target.span, 0, typed.byteSize());
        return typed.byteSize();
    }

    /** Views elements with the types of a buffer in external32's byte order. The same view turns them back. */
    private static Span bigEndian(Span elements, Buf typed) {
        if (WideNumbers.occurIn(typed.datatype())) {
            throw new WeftException(
                    ErrorClass.UNSUPPORTED, "only C converts numbers of 16 bytes to and from external32");
        }
        if (ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN)) {
            return elements;
        }
        ElementType type = typed.elementType();
        TypeSignature signature = requireNonNullElse(
                TypeMatching.signatureOf(typed), TypeSignature.ofElement(Signatures.of(type), type.byteSize()));
        return new Span().wrap(new ByteSwappedStorage(elements.range(), signature), 0, elements.bytes());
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
