package io.weft.internal.rma;

import io.weft.internal.progress.Completion;
import io.weft.internal.progress.Condition;
import io.weft.internal.progress.ProgressEngine;
import io.weft.internal.progress.Wait;
import io.weft.internal.progress.Waiter;
import io.weft.internal.tag.Peer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The accesses that are flushed together: those of a window, or of a context of OpenSHMEM. A method needs the engine's lock unless it
 * says otherwise.
 */
public final class PendingAccesses {
    private final ProgressEngine progress;
    private final SequencedSet<RmaRequest> started = new LinkedHashSet<>();

    /** The first failure with each peer that no flush has reported. */
    private final Map<Peer, Completion.Failure> failures = new LinkedHashMap<>();

    private volatile boolean empty = true;

    public PendingAccesses(ProgressEngine progress) {
        this.progress = progress;
    }

    /** Tells whether a flush would have nothing to wait for or to report. It needs no lock. */
    public boolean isEmpty() {
        return empty;
    }

    /** Returns the request for one more access. It first waits if too many are under way, which bounds the copies of their data. */
    public RmaRequest add(RemoteRegion region) {
        return add(region, _ -> {});
    }

    /** Is {@link #add(RemoteRegion)} with an observer of the end, which runs under the engine's lock. */
    public RmaRequest add(RemoteRegion region, Consumer<RmaRequest> observer) {
        while (started.size() >= RmaFrames.WINDOW) {
            progress.await(started.getFirst());
        }
        RmaRequest request = new RmaRequest(region) {
            @Override
            public void onEnd(long oldValue, @Nullable Failure cause) {
                super.onEnd(oldValue, cause);
                // In this order, since a flush that finds nothing pending takes no lock.
                observer.accept(this);
                remove(this);
            }
        };
        started.add(request);
        empty = false;
        return request;
    }

    private void remove(RmaRequest ended) {
        started.remove(ended);
        if (ended.failure() != null) {
            failures.putIfAbsent(ended.peer, ended.failure());
        }
        empty = started.isEmpty() && failures.isEmpty();
    }

    /** Returns the condition that the accesses so far to some peers have ended. */
    public Condition flush(Predicate<Peer> toPeer) {
        Deque<RmaRequest> awaited = new ArrayDeque<>(started);
        awaited.removeIf(request -> !toPeer.test(request.peer));
        return new Condition() {
            @Override
            public boolean isMet() {
                while (!awaited.isEmpty() && awaited.getFirst().isMet()) {
                    awaited.removeFirst();
                }
                return awaited.isEmpty();
            }

            @Override
            public boolean subscribe(Waiter waiter) {
                return !isMet() && awaited.getFirst().subscribe(waiter);
            }

            @Override
            public boolean explain(List<Wait> waits) {
                return isMet() || awaited.getFirst().explain(waits);
            }
        };
    }

    /** Returns the first failure with some peers that has not been reported, and forgets all such. */
    public Completion.@Nullable Failure takeFailure(Predicate<Peer> withPeer) {
        Completion.Failure first = failures.keySet().stream()
                .filter(withPeer)
                .findFirst()
                .map(failures::get)
                .orElse(null);
        failures.keySet().removeIf(withPeer);
        empty = started.isEmpty() && failures.isEmpty();
        return first;
    }
}
