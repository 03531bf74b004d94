package io.weft.internal.transport.rc;

import static java.util.Objects.requireNonNull;

import io.weft.internal.transport.verbs.CompletionQueue;
import io.weft.internal.transport.verbs.Device;
import io.weft.internal.transport.verbs.Slot;
import io.weft.internal.util.Log;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Gives each pair for messages a buffer for every message that its peer may have under way, so none ever finds no buffer. */
final class ReceiveBuffers {
    /** Messages without frames need no credit. At most one that returns credits is under way, and one that ends the link. */
    static final int UNCREDITED = 2;

    static final int MOST_CREDITS = 32;

    /** Later peers get fewer credits, which keeps the pinned memory small. */
    private static final int PEERS_WITH_MOST_CREDITS = 16;

    private static final int FEWER_CREDITS = 6;

    /** These are kept for the peers that come once no more memory can be pinned. Each of those gets one credit. */
    private static final int RESERVE = 128;

    private final Device device;
    private final CompletionQueue completions;
    private final Log log;
    private final Queue<Slot> spare;
    private int made = RESERVE;

    /** Memory that could not be pinned stays allocated, so there is no second try. */
    private @Nullable IOException shortage;

    ReceiveBuffers(Device device, CompletionQueue completions, Log log) throws IOException {
        this.device = device;
        this.completions = completions;
        this.log = log;
        this.spare = new ArrayDeque<>(device.newSlots(RESERVE, RcInterface.SLOT_BYTES));
    }

    /** Returns the buffers for a new peer, given how many others have some. */
    Queue<Slot> take(int peers) throws IOException {
        int count = UNCREDITED + (peers < PEERS_WITH_MOST_CREDITS ? MOST_CREDITS : FEWER_CREDITS);
        grow(RESERVE + count - spare.size());
        if (spare.size() < RESERVE + count) {
            count = UNCREDITED + 1;
        }
        if (spare.size() < count) {
            throw requireNonNull(shortage);
        }
        Queue<Slot> taken = new ArrayDeque<>();
        while (taken.size() < count) {
            taken.add(spare.remove());
        }
        return taken;
    }

    private void grow(int count) {
        if (count <= 0 || shortage != null) {
            return;
        }
        try {
            completions.ensureDepth(RcInterface.SEND_COMPLETIONS + made + count);
            spare.addAll(device.newSlots(count, RcInterface.SLOT_BYTES));
            made += count;
        } catch (IOException e) {
            shortage = e;
            log.notice("memlock", "rc goes on with the buffers that it has: " + e.getMessage());
        }
    }

    void release(Slot slot) {
        spare.add(slot);
    }
}
