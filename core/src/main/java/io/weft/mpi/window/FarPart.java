package io.weft.mpi.window;

import io.weft.internal.mpi.Background;
import io.weft.internal.mpi.Waiting;
import io.weft.messaging.AtomicOp;
import io.weft.messaging.Endpoint;
import io.weft.messaging.RemoteMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A part that its rank's {@link Agent} serves, or its RDMA device. Where devices have the atomics, the origin carries out
 * an accumulate itself: it takes the part's mutex, gets, and puts. */
final class FarPart implements Part {
    /** Bounds the copies of operands that wait to be sent. */
    private static final int MOST_PENDING = 256;

    private final Agent agent;
    private final Endpoint endpoint;
    private final long service;
    private final RemoteMemory words;
    private final @Nullable RemoteBytes bytes;
    private final boolean deviceAtomics;
    private final Waiting waiting;
    private final List<CompletableFuture<?>> pending = new ArrayList<>();

    FarPart(
            Agent agent,
            Endpoint endpoint,
            long service,
            RemoteMemory words,
            @Nullable RemoteBytes bytes,
            Waiting waiting) {
        this.bytes = bytes;
        this.deviceAtomics = Background.wantsDeviceAtomics(waiting.ranks());
        this.agent = agent;
        this.endpoint = endpoint;
        this.service = service;
        this.words = words;
        this.waiting = waiting;
    }

    @Override
    public void start(Access access) {
        access.forEachSlice(slice -> {
            if (bytes != null && deviceAtomics && slice.effect().kind().isAtomic()) {
                ControlWords.exclusively(words, waiting, () -> bytes.update(slice, waiting));
            } else if (add(bytes != null && RemoteBytes.suits(slice) ? bytes.move(slice) : ask(slice))
                    >= MOST_PENDING) {
                waiting.await(completion());
            }
        });
    }

    private CompletableFuture<?> ask(Slice slice) {
        return agent.ask(endpoint, service, slice.toQuestion())
                .thenAccept(answer -> slice.result()
                        .write(
                                0,
                                MemorySegment.ofBuffer(answer),
                                0,
                                slice.result().bytes()));
    }

    private synchronized int add(CompletableFuture<?> asked) {
        pending.add(asked);
        return pending.size();
    }

    @Override
    public synchronized CompletableFuture<?> completion() {
        CompletableFuture<?> all = CompletableFuture.allOf(pending.toArray(new CompletableFuture<?>[0]));
        pending.clear();
        if (!all.isDone()) {
            pending.add(all.exceptionally(_ -> null));
        }
        return all;
    }

    @Override
    public CompletableFuture<Long> add(long word, long amount) {
        return words.getAndUpdateLong(word, AtomicOp.ADD, amount).future();
    }
}
