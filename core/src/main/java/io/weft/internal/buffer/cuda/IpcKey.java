package io.weft.internal.buffer.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.weft.internal.util.Secret;
import java.lang.foreign.MemorySegment;

/**
 * Names device memory to another rank of the host. A handle names a whole allocation, so the key adds where in that the message begins.
 *
 * <pre>
 *  process | exporter | generation | id | base | bytes | offset      8 bytes each
 *  CUipcMemHandle, or zeros if the allocation has none               64 bytes
 * </pre>
 */
record IpcKey(
        long process,
        long exporter,
        long generation,
        long id,
        long base,
        long bytes,
        long offset,
        MemorySegment handle) {
    private static final int WORDS = 7;
    private static final int HANDLE = WORDS * Long.BYTES;
    static final int BYTES = HANDLE + CudaHeader.CU_IPC_HANDLE_SIZE;

    /** A process id would not do, since two containers may have the same. */
    private static final long THIS_PROCESS = Secret.randomLong();

    static IpcKey of(Allocation allocation, long offset) {
        // Making the handle may start a new generation.
        MemorySegment handle = allocation.ipcHandle();
        Devices devices = allocation.context.devices;
        return new IpcKey(
                THIS_PROCESS,
                devices.identity,
                devices.generation.get(),
                allocation.id,
                allocation.base,
                allocation.bytes,
                offset,
                handle);
    }

    static IpcKey decode(MemorySegment key) {
        long[] words = key.asSlice(0, HANDLE).toArray(JAVA_LONG_UNALIGNED);
        return new IpcKey(
                words[0],
                words[1],
                words[2],
                words[3],
                words[4],
                words[5],
                words[6],
                key.asSlice(HANDLE, CudaHeader.CU_IPC_HANDLE_SIZE));
    }

    void encode(MemorySegment key) {
        long[] words = {process, exporter, generation, id, base, bytes, offset};
        MemorySegment.copy(words, 0, key, JAVA_LONG_UNALIGNED, 0, WORDS);
        key.asSlice(HANDLE, CudaHeader.CU_IPC_HANDLE_SIZE).fill((byte) 0).copyFrom(handle);
    }

    boolean holds(long length) {
        return offset >= 0 && bytes >= 0 && length <= bytes - offset;
    }

    boolean isOfThisProcess() {
        return process == THIS_PROCESS;
    }

    boolean hasHandle() {
        return handle.mismatch(MemorySegment.ofArray(new byte[CudaHeader.CU_IPC_HANDLE_SIZE])) >= 0;
    }
}
