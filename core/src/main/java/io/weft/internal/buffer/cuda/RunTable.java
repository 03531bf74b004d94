package io.weft.internal.buffer.cuda;

import io.weft.internal.datatype.Shape;
import java.lang.foreign.ValueLayout;

/**
 * Packs or unpacks the runs of a walk on the device. It lists them in pinned memory, and one block of a kernel carries out each entry.
 *
 * <pre>
 *  entry = source | source's stride | target | target's stride | bytes of a run | bytes of all its runs      8 bytes each
 * </pre>
 */
final class RunTable implements Shape.Visitor {
    static final int ENTRY_BYTES = 6 * Long.BYTES;

    private static final int ENTRIES = 2048;
    static final int BYTES = ENTRIES * ENTRY_BYTES;

    /** The most that one block moves. */
    private static final int BLOCK_BYTES = 8 * 1024;

    private final CudaStream stream;
    private final boolean unpacking;
    private long packed;
    private int entries;

    /** All numbers in the table, or-ed. A device faults on an access that is not aligned to its size. */
    private long bits;

    RunTable(CudaStream stream, long packed, boolean unpacking) {
        this.stream = stream;
        this.packed = packed;
        this.unpacking = unpacking;
    }

    @Override
    public void visit(long address, long length, long count, long stride) {
        if (length == 0) {
            return;
        }
        long together = Math.max(1, BLOCK_BYTES / length);
        for (long run = 0; run < count; run += together) {
            for (long within = 0; within < length; within += BLOCK_BYTES) {
                add(
                        address + run * stride + within,
                        stride,
                        Math.min(BLOCK_BYTES, length - within),
                        Math.min(together, count - run));
            }
        }
    }

    private void add(long address, long stride, long length, long count) {
        if (entries == ENTRIES) {
            launch();
            stream.synchronize();
        }
        long[] entry = unpacking
                ? new long[] {packed, length, address, stride, length, count * length}
                : new long[] {address, stride, packed, length, length, count * length};
        for (int i = 0; i < entry.length; i++) {
            stream.table.setAtIndex(ValueLayout.JAVA_LONG, (long) entries * entry.length + i, entry[i]);
            bits |= entry[i];
        }
        packed += count * length;
        entries++;
    }

    /** Starts the entries that are left. */
    void launch() {
        if (entries > 0) {
            stream.launch(new Ptx.Copy((int) Long.lowestOneBit(bits | Long.BYTES)), entries, stream.table.address());
        }
        entries = 0;
        bits = 0;
    }
}
