package io.weft.internal.transport.verbs;

import io.weft.internal.os.Library;
import io.weft.internal.transport.verbs.VerbsHeader.Completion;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** A completion queue, read as a cursor. It fetches completions in batches. */
public final class CompletionQueue {
    private static final int BATCH = 16;

    final Handle handle;

    private final Device device;
    private final MemorySegment[] batch = new MemorySegment[BATCH];
    private int depth;
    private int fetched;
    private int current;

    /** Makes one that wakes nobody. */
    public CompletionQueue(Device device, int depth) throws IOException {
        this(device, depth, 0);
    }

    CompletionQueue(Device device, int depth, long channel) throws IOException {
        this.device = device;
        this.depth = depth;
        this.handle = device.make("ibv_create_cq", "ibv_destroy_cq", device.context.address(), depth, 0, channel, 0);
        long bytes = Completion.STRUCT.bytes();
        MemorySegment all = device.allocate(BATCH * bytes);
        Arrays.setAll(batch, index -> all.asSlice(index * bytes, bytes));
    }

    /** Makes room for this many completions, or throws if the device cannot. */
    public void ensureDepth(int wanted) throws IOException {
        if (wanted > depth) {
            int rounded = 2 * Integer.highestOneBit(wanted) - 1;
            device.verbs.run("ibv_resize_cq", handle.address(), rounded);
            depth = rounded;
        }
    }

    /** Moves to the next completion, and tells whether there is one. */
    public boolean next() {
        if (++current >= fetched) {
            fetched = Library.call(device.pollCompletions, handle.address(), BATCH, batch[0].address());
            current = 0;
        }
        return current < fetched;
    }

    public long id() {
        return Completion.ID.get(batch[current]);
    }

    public int status() {
        return (int) Completion.STATUS.get(batch[current]);
    }

    public int pairNumber() {
        return (int) Completion.PAIR.get(batch[current]);
    }

    /** This and the next two are known only of a receive that has succeeded. */
    public int bytes() {
        return (int) Completion.BYTES.get(batch[current]);
    }

    public int immediate() {
        return (int) Completion.IMMEDIATE.get(batch[current]);
    }

    public int sourcePairNumber() {
        return (int) Completion.SOURCE_PAIR.get(batch[current]);
    }

    public String describeStatus() {
        try {
            return device.verbs.text("ibv_wc_status_str", status());
        } catch (IOException e) {
            return "status " + status();
        }
    }
}
