package io.weft.internal.buffer.cuda;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the temporary device memory of collectives for later ones, since freeing it waits for the device and costs peers their mapping. */
final class ScratchPool {
    private static final long MOST_KEPT_BYTES = 256L << 20;
    private static final int MOST_KEPT = 8;

    private final DeviceContext context;

    /** The smallest comes first. */
    private final List<Allocation> kept = new ArrayList<>();

    ScratchPool(DeviceContext context) {
        this.context = context;
    }

    /** Returns null if the driver gives none. */
    synchronized @Nullable Allocation borrow(long bytes) {
        for (int i = 0; i < kept.size(); i++) {
            if (kept.get(i).bytes >= bytes) {
                return kept.remove(i);
            }
        }
        if (!kept.isEmpty()) {
            context.free(kept.removeLast());
        }
        try {
            return context.allocate(bytes);
        } catch (IllegalStateException e) {
            return null;
        }
    }

    synchronized void giveBack(Allocation scratch) {
        kept.add(scratch);
        kept.sort(Comparator.comparingLong(allocation -> allocation.bytes));
        while (kept.size() > MOST_KEPT
                || kept.stream().mapToLong(allocation -> allocation.bytes).sum() > MOST_KEPT_BYTES) {
            context.free(kept.removeLast());
        }
    }
}
