package io.weft.shmem;

import io.weft.WeftException;
import io.weft.internal.mpi.CollectiveSteps;
import io.weft.internal.rma.AccumulateLock;
import io.weft.internal.rma.LocalTarget;
import io.weft.internal.rma.Region;
import io.weft.internal.rma.RemoteRegion;
import io.weft.internal.rma.TargetMemory;
import io.weft.memory.Buf;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A part of the symmetric heap: registered memory of the same size on every PE. A peer's part is attached on first use. */
final class Chunk {
    final FreeList gaps;
    final MemorySegment own;

    /** If not, it holds one array, which does not count toward the heap's limit. */
    final boolean isHeap;

    private final PeGroup peers;
    private final Region region;
    private final List<byte[]> keys;
    private final Map<Integer, RemoteRegion> remotes = new ConcurrentHashMap<>();

    /** Read without a lock. A segment is immutable, and a thread that sees null looks it up in {@code remotes}. */
    private final @Nullable MemorySegment[] mapped;

    private Chunk(PeGroup peers, Region region, List<byte[]> keys, boolean isHeap) {
        this.peers = peers;
        this.region = region;
        this.keys = keys;
        this.own = region.memory();
        this.gaps = new FreeList(isHeap ? own.byteSize() : 0);
        this.isHeap = isHeap;
        this.mapped = new MemorySegment[keys.size()];
        mapped[peers.ranks.rank()] = own;
    }

    /** A collective call that succeeds on all PEs or on none. */
    static Chunk reserve(PeGroup peers, long bytes, boolean isHeap) {
        return expose(
                peers,
                () -> peers.rma.allocate(bytes, "PE " + peers.ranks.rank() + ": the symmetric heap cannot grow"),
                isHeap);
    }

    /** A collective call. No peer can map such memory. */
    static Chunk register(PeGroup peers, MemorySegment memory) {
        peers.rma.serve();
        return expose(peers, () -> peers.rma.register(memory), false);
    }

    private static Chunk expose(PeGroup peers, Supplier<Region> maker, boolean isHeap) {
        List<Region> made = new ArrayList<>();
        try {
            List<byte[]> keys = CollectiveSteps.gather(peers.ranks, () -> {
                Region region = maker.get();
                made.add(region);
                region.serveSlices(
                        new LocalTarget(AccumulateLock.unshared(), new TargetMemory(Buf.of(region.memory()))));
                return region.key().encode();
            });
            return new Chunk(peers, made.getFirst(), keys, isHeap);
        } catch (WeftException e) {
            made.forEach(peers.rma::revoke);
            throw e;
        }
    }

    /** A collective call that starts the progress threads, unless all PEs can map each other's chunks. */
    void serveUnlessMappable() {
        peers.rma.serveUnlessMappable(keys);
    }

    /** Returns a PE's memory, or null if this process cannot map it. */
    @Nullable
    MemorySegment near(int pe) {
        MemorySegment segment = mapped[pe];
        return segment != null ? segment : reach(pe);
    }

    /** Like {@link #near}, but returns null if atomics of this width must go through the RDMA device. */
    @Nullable
    MemorySegment nearForAtomic(int pe, int width) {
        return width == Long.BYTES && peers.deviceAtomics ? null : near(pe);
    }

    private @Nullable MemorySegment reach(int pe) {
        mapped[pe] = far(pe).segment();
        return mapped[pe];
    }

    RemoteRegion far(int pe) {
        RemoteRegion known = remotes.get(pe);
        return known != null
                ? known
                : peers.progress.call(() -> remotes.computeIfAbsent(pe, _ -> peers.rma.reach(pe, keys.get(pe))));
    }

    void close() {
        remotes.values().forEach(peers.rma::unmap);
        peers.rma.revoke(region);
    }
}
