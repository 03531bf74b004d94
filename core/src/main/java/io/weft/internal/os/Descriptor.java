package io.weft.internal.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** A socket that this process has inherited, which the JDK has no way to open by its number. */
public final class Descriptor extends InputStream {
    static final int INTERRUPTED = 4;

    private final int number;
    private final MethodHandle receive = bind("recv");
    private final MethodHandle send = bind("send");

    public Descriptor(int number) {
        this.number = number;
    }

    /** Socket calls fail if the number now belongs to another file, as it may in a child process of a rank. */
    @SuppressWarnings("restricted")
    private static MethodHandle bind(String name) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name),
                FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT),
                Linker.Option.captureCallState("errno"));
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(length);
            int count = call(receive, buffer, arena);
            MemorySegment.copy(buffer, JAVA_BYTE, 0, bytes, offset, count);
            return count == 0 && length > 0 ? -1 : count;
        }
    }

    public void write(byte[] bytes) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            for (MemorySegment left = arena.allocateFrom(JAVA_BYTE, bytes); left.byteSize() > 0; ) {
                left = left.asSlice(call(send, left, arena));
            }
        }
    }

    private int call(MethodHandle function, MemorySegment buffer, Arena arena) throws IOException {
        MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
        while (true) {
            long count;
            try {
                count = (long) function.invokeExact(state, number, buffer, buffer.byteSize(), 0);
            } catch (Throwable e) {
                throw Libc.rethrow(e);
            }
            int error = state.get(JAVA_INT, 0);
            if (count >= 0) {
                return (int) count;
            } else if (error != INTERRUPTED) {
                throw new IOException("descriptor " + number + " is no open socket (errno " + error + ")");
            }
        }
    }
}
