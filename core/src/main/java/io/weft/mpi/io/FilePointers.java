package io.weft.mpi.io;

import io.weft.internal.mpi.CollectiveSteps;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.window.LockMode;
import io.weft.mpi.window.Target;
import io.weft.mpi.window.Window;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** A file's pointers. The shared one is a word in a window on rank 0, whose lock also makes accesses atomic. */
final class FilePointers {
    private static final Target WORD = Target.at(0, 0);

    private final Communicator ranks;
    private final Window window;
    private final AtomicLong own = new AtomicLong();

    FilePointers(Communicator ranks) {
        this.ranks = ranks;
        this.window = Window.allocate(ranks, ranks.rank() == 0 ? Long.BYTES : 0, Long.BYTES);
    }

    /** Returns where an access begins, and moves its pointer on. */
    long advance(Place place, long items) {
        return switch (place) {
            case Place.Offset(long offset) -> offset;
            case Place.Pointer.OWN -> own.getAndAdd(items);
            case Place.Pointer.SHARED -> exclusively(() -> window.getAndUpdate(WORD, Op.SUM, items));
        };
    }

    /** Is {@link #advance} as a collective call. */
    long advanceCollectively(Place place, long items) {
        if (!place.equals(Place.SHARED)) {
            return advance(place, items);
        }
        long[] upTo = {items};
        ranks.scan(Buf.of(upTo), Op.SUM);
        int last = ranks.size() - 1;
        long[] start = {ranks.rank() == last ? advance(place, upTo[0]) : 0};
        ranks.broadcast(Buf.of(start), last);
        return start[0] + upTo[0] - items;
    }

    /** Setting the shared pointer is a collective call, and takes rank 0's value. */
    void set(Place.Pointer pointer, long items) {
        if (pointer == Place.OWN) {
            own.set(items);
            return;
        }
        ranks.barrier();
        if (ranks.rank() == 0) {
            advance(pointer, items - advance(pointer, 0));
        }
        ranks.barrier();
    }

    synchronized <T> T exclusively(Supplier<T> work) {
        // This may be a step of a collective call, and the lock's holder only reads or writes.
        CollectiveSteps.runUninterrupted(ranks, () -> window.lock(0, LockMode.EXCLUSIVE));
        try {
            return work.get();
        } finally {
            window.unlock(0);
        }
    }

    void close() {
        window.close();
    }
}
