package io.weft.internal.progress;

import io.weft.internal.util.Doorbell;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The threads that idle in one engine. Adding and removing take constant time, and allocate nothing once warm. */
final class Waiters {
    private static final int MOST_SPARES = 64;

    private final Doorbell doorbell;
    private final List<Waiter> all = new ArrayList<>();

    /** Those whose condition cannot wake them. They look again whenever work has been done. */
    private final List<Waiter> polling = new ArrayList<>();

    private final Deque<Waiter> spares = new ArrayDeque<>();

    Waiters(Doorbell doorbell) {
        this.doorbell = doorbell;
    }

    List<Waiter> list() {
        return all;
    }

    boolean isEmpty() {
        return all.isEmpty();
    }

    Waiter add(Condition condition, long now) {
        Waiter waiter = spares.isEmpty() ? new Waiter(doorbell) : spares.pop();
        waiter.begin(condition, now);
        waiter.index = all.size();
        all.add(waiter);
        return waiter;
    }

    void remove(Waiter waiter) {
        setPolling(waiter, false);
        Waiter last = all.removeLast();
        if (!last.equals(waiter)) {
            last.index = waiter.index;
            all.set(last.index, last);
        }
        waiter.end();
        if (spares.size() < MOST_SPARES) {
            spares.push(waiter);
        }
    }

    void setPolling(Waiter waiter, boolean polls) {
        if (polls && waiter.pollingIndex < 0) {
            waiter.pollingIndex = polling.size();
            polling.add(waiter);
        } else if (!polls && waiter.pollingIndex >= 0) {
            Waiter last = polling.removeLast();
            if (!last.equals(waiter)) {
                last.pollingIndex = waiter.pollingIndex;
                polling.set(last.pollingIndex, last);
            }
            waiter.pollingIndex = -1;
        }
    }

    void wakePolling() {
        for (int i = 0; i < polling.size(); i++) {
            polling.get(i).wake();
        }
    }

    void wakeAll() {
        all.forEach(Waiter::wake);
    }
}
