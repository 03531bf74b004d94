package io.weft.c;

import java.util.concurrent.CompletableFuture;

/** Where a buffer for buffered sends is attached. It is only handed back, since the engine copies such messages to its own heap. */
final class BufferSlot {
    private static final BufferSlot OF_PROCESS = new BufferSlot();

    private long address;
    private long bytes;

    static void bufferAttach(long address, long bytes) {
        OF_PROCESS.attach(address, bytes);
    }

    static long bufferDetach(Cell address) {
        return OF_PROCESS.detach(address);
    }

    static void commAttachBuffer(Comm comm, long address, long bytes) {
        comm.buffer.attach(address, bytes);
    }

    static long commDetachBuffer(Comm comm, Cell address) {
        return comm.buffer.detach(address);
    }

    static void sessionAttachBuffer(SessionHandle session, long address, long bytes) {
        session.buffer.attach(address, bytes);
    }

    static long sessionDetachBuffer(SessionHandle session, Cell address) {
        return session.buffer.detach(address);
    }

    /** The buffer holds no message, so it is free at once. */
    static void flush() {}

    static RequestHandle startFlush() {
        return new RequestHandle(
                World.mpi().self().requestOf(CompletableFuture.completedFuture(true)), World.defaultErrorHolder());
    }

    private synchronized void attach(long newAddress, long newBytes) {
        if (address != 0) {
            throw new Failure(Abi.ERR_BUFFER, "a buffer is attached already");
        }
        address = newAddress;
        bytes = newAddress == Abi.BUFFER_AUTOMATIC ? 0 : newBytes;
    }

    private synchronized long detach(Cell result) {
        result.set(address);
        long size = bytes;
        address = 0;
        bytes = 0;
        return size;
    }
}
