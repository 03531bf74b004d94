package io.weft.internal.rma;

import static java.util.Objects.requireNonNullElse;

import io.weft.internal.tag.Peer;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.transport.SharedMemory;
import io.weft.internal.transport.Transport;
import io.weft.internal.transport.shm.ShmTransport;
import io.weft.internal.util.LongMap;
import io.weft.internal.util.Secret;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The remote memory of one engine: the regions that it exposes, and an endpoint for each peer. It needs the engine's lock. */
public final class RmaEngine {
    final TagEngine engine;
    private final LongMap<Region> regions = new LongMap<>();

    public RmaEngine(TagEngine engine) {
        this.engine = engine;
        engine.setRmaHandlers(peer -> new RmaEndpoint(this, peer));
    }

    public RmaEndpoint endpoint(Peer peer) {
        return (RmaEndpoint) peer.rma();
    }

    public Region register(MemorySegment memory) {
        Offload offload = new Offload(engine, memory, false);
        RemoteKey key = new RemoteKey(
                engine.host().id(),
                newNumber(),
                memory.byteSize(),
                !memory.isReadOnly(),
                offload.ownsAtomics,
                "",
                new byte[0]);
        return add(new Region(key, memory, null, offload));
    }

    /** Makes zeroed memory that the most peers can map: those on this machine if it can, or else those in this JVM. */
    public Region allocate(long bytes) throws IOException {
        Transport transport = requireNonNullElse(
                engine.transports().find(ShmTransport.NAME),
                engine.transports().list().getFirst());
        SharedMemory shared = transport.share(Mapping.HEADER_BYTES + bytes, 1);
        long number = newNumber();
        Mapping mapping = Mapping.create(shared, engine.host().id(), number);
        Offload offload = new Offload(engine, mapping.data(), true);
        RemoteKey key = new RemoteKey(
                engine.host().id(), number, bytes, true, offload.ownsAtomics, transport.name(), shared.key());
        return add(new Region(key, mapping.data(), mapping, offload));
    }

    private static long newNumber() {
        return Secret.randomLong() | 1;
    }

    private Region add(Region region) {
        regions.put(region.key().region(), region);
        return region;
    }

    @Nullable
    Region find(long number) {
        return regions.get(number);
    }

    /** After this, no frame touches the memory. */
    public void revoke(Region region) {
        if (find(region.key().region()) != null) {
            regions.remove(region.key().region());
            region.revoke();
        }
    }

    /** Revokes every region, and unmaps those of the peers. */
    public void close() {
        regions.values().forEach(this::revoke);
        engine.peers().forEach(peer -> endpoint(peer).unmapAll());
    }
}
