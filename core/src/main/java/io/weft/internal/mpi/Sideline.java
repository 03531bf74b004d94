package io.weft.internal.mpi;

import io.weft.internal.collective.schedule.Team;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Worker;
import io.weft.mpi.AttributeKey;
import io.weft.mpi.Attributes;
import io.weft.mpi.Mpi;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A worker beside a rank, whose progress thread serves one-sided accesses while the program computes. It ends with the rank at the latest. */
public final class Sideline implements AutoCloseable {
    private final AttributeKey<Runnable> keeper = new AttributeKey<>(_ -> Optional.empty(), Runnable::run);
    private final Map<ByteBuffer, Endpoint> endpoints = new ConcurrentHashMap<>();
    private final Attributes ofRank;
    private final Worker worker;

    /** Set if its owner closes it, and not the end of the rank. */
    private boolean closing;

    /** The arbiter asks the condition whether the accesses that this rank has started have all landed. */
    public Sideline(Mpi mpi, BooleanSupplier settled) {
        this.ofRank = mpi.self().attributes();
        this.worker = mpi.newWorker();
        Team.of(mpi.self()).self().monitor().watchAccesses(settled);
        ofRank.put(keeper, () -> {
            if (!closing) {
                CollectiveClose.finishAll(mpi);
            }

            worker.close();
        });
    }

    public Worker worker() {
        return worker;
    }

    /** Connects on first use, and then shows the new endpoint to the caller. */
    public Endpoint endpoint(byte[] address, Consumer<Endpoint> ifNew) {
        return endpoints.computeIfAbsent(ByteBuffer.wrap(address), _ -> {
            Endpoint endpoint = worker.connect(address);
            ifNew.accept(endpoint);
            return endpoint;
        });
    }

    @Override
    public void close() {
        closing = true;
        ofRank.remove(keeper);
    }
}
