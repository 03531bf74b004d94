package io.weft.internal.transport.socket;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.weft.internal.buffer.Span;
import io.weft.internal.transport.FrameSink;
import io.weft.internal.transport.Link;
import io.weft.internal.util.Words;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;

/**
 * Frames on their way to or from a network. It starts small and grows to what the connection uses.
 *
 * <pre>
 *  length:32 | kind:32 | a:64 | b:64 | c:64 | payload          in native byte order
 * </pre>
 */
public final class FrameBuffer {
    public static final int MAX_PAYLOAD = 64 * 1024;
    /** A frame that only shows that its sender is alive. No sink gets it. */
    public static final int KEEPALIVE = Link.FIRST_PRIVATE_KIND;

    public static final int HEADER = 32;

    private static final int KIND = 4;
    private static final int WORD_A = 8;
    private static final int WORD_B = 16;
    private static final int WORD_C = 24;

    private static final int FIRST_CAPACITY = 2048;
    private static final int LAST_CAPACITY = 4 * (HEADER + MAX_PAYLOAD);

    private ByteBuffer bytes = ByteBuffer.allocateDirect(FIRST_CAPACITY);
    private MemorySegment memory = MemorySegment.ofBuffer(bytes);
    private int start;
    private int end;

    public boolean isEmpty() {
        return start == end;
    }

    public void clear() {
        start = 0;
        end = 0;
    }

    public boolean tryAppend(int kind, long a, long b, long c, Span payload, long position, int length) {
        if (!makeRoom(HEADER + length)) {
            return false;
        }
        end += write(memory, end, kind, a, b, c, payload, position, length);
        return true;
    }

    /** Writes a frame to any memory, and returns its size. */
    public static int write(
            MemorySegment target, int at, int kind, long a, long b, long c, Span payload, long position, int length) {
        payload.read(position, target, at + HEADER, length);
        target.set(JAVA_INT_UNALIGNED, at, length);
        target.set(JAVA_INT_UNALIGNED, at + KIND, kind);
        Words.set(target, at + WORD_A, a);
        Words.set(target, at + WORD_B, b);
        Words.set(target, at + WORD_C, c);
        return HEADER + length;
    }

    /** Moves as many whole frames as fit, and returns their size. */
    public int moveFrames(MemorySegment target) {
        int first = start;
        while (start < end && start - first + HEADER + memory.get(JAVA_INT_UNALIGNED, start) <= target.byteSize()) {
            start += HEADER + memory.get(JAVA_INT_UNALIGNED, start);
        }
        MemorySegment.copy(memory, first, target, 0, start - first);
        return start - first;
    }

    public void writeTo(ByteChannel channel) throws IOException {
        start += channel.write(bytes.limit(end).position(start));
    }

    /** Reads what the socket has, and returns the number of bytes, or -1 at its end. */
    public int readFrom(ByteChannel channel) throws IOException {
        // A read that filled the buffer asks for a larger one, up to a few frames.
        makeRoom(end == bytes.capacity() ? Math.min(end + 1, LAST_CAPACITY - (end - start)) : 1);
        int count = channel.read(bytes.clear().position(end));
        end += Math.max(count, 0);
        return count;
    }

    /** Removes and returns the first bytes, whatever frames they belong to. */
    public byte[] take(int most) {
        byte[] taken = new byte[Math.min(most, end - start)];
        MemorySegment.copy(memory, JAVA_BYTE, start, taken, 0, taken.length);
        start += taken.length;
        return taken;
    }

    /** Adds at most {@link #MAX_PAYLOAD} bytes to a buffer that holds no whole frame. */
    public void put(byte[] more) {
        makeRoom(more.length);
        MemorySegment.copy(more, 0, memory, JAVA_BYTE, end, more.length);
        end += more.length;
    }

    /** Hands over every whole frame, and tells whether there was any. */
    public boolean deliver(FrameSink sink) throws ProtocolException {
        boolean any = false;
        for (int size = wholeSize(memory, start, end); size > 0; size = wholeSize(memory, start, end)) {
            start += size;
            any |= deliverFrame(memory, start - size, size, sink);
        }
        return any;
    }

    /** Hands over the frames at the start of some memory, which must all be whole. */
    public static void deliverAll(MemorySegment source, int bytes, FrameSink sink) throws ProtocolException {
        for (int at = 0; at < bytes; ) {
            int size = wholeSize(source, at, bytes);
            if (size == 0) {
                throw new ProtocolException("a frame is cut short");
            }
            deliverFrame(source, at, size, sink);
            at += size;
        }
    }

    /** Returns the size of a frame, or 0 if it does not end by the limit. */
    private static int wholeSize(MemorySegment source, int at, int limit) throws ProtocolException {
        int length = limit - at < HEADER ? 0 : source.get(JAVA_INT_UNALIGNED, at);
        if (length < 0 || length > MAX_PAYLOAD) {
            throw new ProtocolException("a frame claims " + length + " bytes, and the limit is " + MAX_PAYLOAD);
        }
        return limit - at < HEADER + length ? 0 : HEADER + length;
    }

    private static boolean deliverFrame(MemorySegment source, int at, int size, FrameSink sink) {
        int kind = source.get(JAVA_INT_UNALIGNED, at + KIND);
        if (kind != KEEPALIVE) {
            sink.onFrame(
                    kind,
                    Words.get(source, at + WORD_A),
                    Words.get(source, at + WORD_B),
                    Words.get(source, at + WORD_C),
                    source,
                    at + HEADER,
                    size - HEADER);
        }
        return kind != KEEPALIVE;
    }

    private boolean makeRoom(int room) {
        if (isEmpty()) {
            clear();
        }
        if (bytes.capacity() - end >= room) {
            return true;
        }
        int held = end - start;
        if (held + room > LAST_CAPACITY) {
            return false;
        }
        MemorySegment old = memory;
        if (held + room > bytes.capacity()) {
            bytes = ByteBuffer.allocateDirect(Math.clamp(2L * bytes.capacity(), held + room, LAST_CAPACITY));
            memory = MemorySegment.ofBuffer(bytes);
        }
        MemorySegment.copy(old, start, memory, 0, held);
        start = 0;
        end = held;
        return true;
    }
}
