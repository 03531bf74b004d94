package org.openucx.jucx;

import io.weft.internal.ucp.NativeMemory;
import io.weft.internal.ucp.StatusException;
import io.weft.internal.ucp.UcsStatus;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** Converts between buffers and addresses. */
public class UcxUtils {
    private UcxUtils() {}

    /** Returns a big-endian view of native memory. */
    public static ByteBuffer getByteBufferView(long address, long length) {
        try {
            return NativeMemory.at(address, length).asByteBuffer();
        } catch (StatusException e) {
            throw new UcxException(String.valueOf(e.getMessage()), e.status().code);
        }
    }

    /** Returns the address of a direct buffer's position. */
    public static long getAddress(ByteBuffer buffer) {
        if (!buffer.isDirect()) {
            throw new UcxException("a buffer on the heap has no address", UcsStatus.INVALID_PARAM.code);
        }
        return MemorySegment.ofBuffer(buffer).address();
    }
}
