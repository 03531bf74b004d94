package io.weft.mpi.window;

import io.weft.messaging.AtomicOp;
import io.weft.messaging.Endpoint;
import io.weft.messaging.RemoteMemory;
import io.weft.mpi.common.Waiting;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A part that its rank's {@link Agent} serves. */
final class FarPart implements Part {
    /** Bounds the copies of operands that wait to be sent. */
    private static final int MOST_PENDING = 256;

    private final Agent agent;
    private final Endpoint endpoint;
    private final long service;
    private final RemoteMemory words;
    private final Waiting waiting;
    private final List<CompletableFuture<?>> pending = new ArrayList<>();

    FarPart(Agent agent, Endpoint endpoint, long service, RemoteMemory words, Waiting waiting) {
        this.agent = agent;
        this.endpoint = endpoint;
        this.service = service;
        this.words = words;
        this.waiting = waiting;
    }

    @Override
    public void start(Access access) {
        access.forEachSlice(slice -> {
            CompletableFuture<?> asked = agent.ask(endpoint, service, slice.toQuestion())
                    .thenAccept(answer -> slice.result()
                            .write(
                                    0,
                                    MemorySegment.ofBuffer(answer),
                                    0,
                                    slice.result().bytes()));
            if (add(asked) >= MOST_PENDING) {
                waiting.await(completion());
            }
        });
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
        return words.updateLong(word, AtomicOp.ADD, amount).future();
    }
}
