package org.openucx.jucx.ucp;

import io.weft.WeftException;
import io.weft.internal.ucp.NativeMemory;
import io.weft.internal.ucp.StatusException;
import io.weft.internal.ucp.UcsStatus;
import io.weft.memory.Buf;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.openucx.jucx.UcxException;
import org.openucx.jucx.UcxNativeStruct;
import org.openucx.jucx.UcxParams;

/** What all calls share: ids, buffers and errors. */
final class Calls {
    private static final AtomicLong IDS = new AtomicLong();

    /** Carries what an error handler has thrown to {@link UcpWorker#progress}. */
    static final class CheckedException extends UcxException {
        private static final long serialVersionUID = 1L;

        final Exception thrown;

        CheckedException(Exception thrown) {
            super("an error handler has thrown " + thrown);
            this.thrown = thrown;
        }
    }

    private Calls() {}

    static long newId() {
        return IDS.incrementAndGet();
    }

    /** Returns what stands behind an object, unless that is closed. */
    static <T> T open(UcxNativeStruct struct, T behind) {
        if (struct.getNativeId() == null) {
            throw new UcxException(
                    "the " + struct.getClass().getSimpleName() + " is closed or has ended",
                    UcsStatus.INVALID_PARAM.code);
        }
        return behind;
    }

    static <T> T get(Supplier<T> call) {
        try {
            return call.get();
        } catch (StatusException | WeftException e) {
            throw failure(e);
        }
    }

    static void run(Runnable call) {
        try {
            call.run();
        } catch (StatusException | WeftException e) {
            throw failure(e);
        }
    }

    static UcxException unsupported(String what) {
        return failure(new StatusException(UcsStatus.UNSUPPORTED, what + " is not supported"));
    }

    private static UcxException failure(RuntimeException cause) {
        UcsStatus status = UcsStatus.of(cause);
        UcxException failure = new UcxException(status.text, status.code);
        failure.initCause(cause);
        return failure;
    }

    /** The view keeps the buffer from being collected. */
    static MemorySegment memory(ByteBuffer buffer) {
        if (!buffer.isDirect()) {
            throw new UcxException("the buffer must be direct", UcsStatus.INVALID_PARAM.code);
        }
        return MemorySegment.ofBuffer(buffer);
    }

    static Buf buffer(ByteBuffer buffer) {
        return Buf.of(memory(buffer));
    }

    static Buf vector(long[] addresses, long[] sizes) {
        UcxParams.checkArraySizes(addresses, sizes);
        return NativeMemory.buffer(addresses, sizes);
    }

    static ByteBuffer direct(byte[] bytes) {
        return ByteBuffer.allocateDirect(bytes.length).put(0, bytes);
    }
}
