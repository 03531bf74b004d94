package io.weft.shmem;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.mpi.Together;
import io.weft.messaging.RegisteredMemory;
import io.weft.messaging.RemoteMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A part of the symmetric heap: registered memory of one size on every PE. A peer's is reached on first use. */
final class Chunk {
    final Gaps gaps;
    final MemorySegment own;
    private final Peers peers;
    private final RegisteredMemory registered;
    private final List<byte[]> keys;
    private final Map<Integer, RemoteMemory> remotes = new ConcurrentHashMap<>();

    /** Read without a lock. A segment is immutable, and a thread that misses one finds it among the remotes. */
    private final @Nullable MemorySegment[] mapped;

    private Chunk(Peers peers, RegisteredMemory registered, List<byte[]> keys) {
        this.peers = peers;
        this.registered = registered;
        this.keys = keys;
        this.own = registered.segment();
        this.gaps = new Gaps(own.byteSize());
        this.mapped = new MemorySegment[keys.size()];
        mapped[peers.ranks.rank()] = own;
    }

    /** Is a collective call that succeeds on all PEs or on none. */
    static Chunk reserve(Peers peers, long bytes) {
        List<RegisteredMemory> made = new ArrayList<>();
        try {
            List<byte[]> keys = Together.gather(peers.ranks, () -> {
                made.add(peers.worker.allocate(bytes));
                return made.getFirst().key();
            });
            return new Chunk(peers, made.getFirst(), keys);
        } catch (WeftException e) {
            made.forEach(RegisteredMemory::close);
            throw e.errorClass() == ErrorClass.BUFFER
                    ? peers.error(ErrorClass.NO_MEMORY, "the symmetric heap cannot grow: " + e.getMessage())
                    : e;
        }
    }

    /** Returns a PE's memory, or null if this process cannot map it. */
    @Nullable
    MemorySegment near(int pe) {
        MemorySegment segment = mapped[pe];
        return segment != null ? segment : reach(pe);
    }

    /** Is {@link #near}, unless an atomic of this width must not be a processor's. */
    @Nullable
    MemorySegment nearForAtomic(int pe, int width) {
        return width == Long.BYTES && peers.deviceAtomics ? null : near(pe);
    }

    private @Nullable MemorySegment reach(int pe) {
        RemoteMemory _ = far(pe);
        return mapped[pe];
    }

    RemoteMemory far(int pe) {
        return remotes.computeIfAbsent(pe, _ -> {
            RemoteMemory remote = peers.endpoint(pe).remoteMemory(keys.get(pe));
            mapped[pe] = remote.segment().orElse(null);
            return remote;
        });
    }

    void close() {
        remotes.values().forEach(RemoteMemory::close);
        registered.close();
    }
}
