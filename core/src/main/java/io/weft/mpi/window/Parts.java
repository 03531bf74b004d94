package io.weft.mpi.window;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.collective.schedule.Team;
import io.weft.internal.mpi.Background;
import io.weft.internal.mpi.CollectiveClose;
import io.weft.internal.mpi.Together;
import io.weft.internal.mpi.Waiting;
import io.weft.internal.transport.SharedMemory;
import io.weft.internal.transport.rc.RcTransport;
import io.weft.internal.util.Encoding;
import io.weft.memory.Buf;
import io.weft.messaging.Endpoint;
import io.weft.messaging.RegisteredMemory;
import io.weft.messaging.RemoteMemory;
import io.weft.mpi.CollectiveOperations;
import io.weft.mpi.Communicator;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The parts of a window: what each rank has said of its own, and the way to it, which is found on first use. */
final class Parts {
    final Communicator ranks;
    final Waiting waiting;
    final Window.Flavor flavor;
    private final AtomicReferenceArray<@Nullable Part> reached;
    private final Deque<Runnable> cleanups = new ConcurrentLinkedDeque<>();
    private final List<MemorySegment> shared = new ArrayList<>();
    private List<Card> cards = List.of();
    private int[] units = {};
    private Buf own = Buf.EMPTY;
    private Memory ownMemory = new Memory(Buf.EMPTY);

    /** If so, even the rank's own part and those that it could map are reached through the worker. */
    private final boolean deviceAtomics;

    /**
     * What a rank says of its part.
     *
     * @param key that of its control words, which allocated memory follows
     * @param bytesKey that of the buffer of a created window, or empty if only the agent can serve that
     */
    @SuppressWarnings("ArrayRecordComponent")
    private record Card(long bytes, int unit, byte[] address, byte[] key, byte[] bytesKey, long service) {
        static Card decode(byte[] encoded) {
            try {
                DataInputStream in = Encoding.reader(encoded);
                return new Card(
                        in.readLong(),
                        in.readInt(),
                        Encoding.readField(in),
                        Encoding.readField(in),
                        Encoding.readField(in),
                        in.readLong());
            } catch (IOException e) {
                throw new WeftException(ErrorClass.MISMATCH, "another rank is not making this window", e);
            }
        }

        byte[] encode() {
            return Encoding.of(out -> {
                out.writeLong(bytes);
                out.writeInt(unit);
                Encoding.writeField(out, address);
                Encoding.writeField(out, key);
                Encoding.writeField(out, bytesKey);
                out.writeLong(service);
            });
        }
    }

    private Parts(Communicator parent, Window.Flavor flavor) {
        this.ranks = Together.privateCopy(parent, "a window");
        this.waiting = new Waiting(ranks);
        this.flavor = flavor;
        this.deviceAtomics = Background.wantsDeviceAtomics(ranks);
        this.reached = new AtomicReferenceArray<>(ranks.size());

        cleanups.push(ranks::close);
    }

    /** Is a collective call that succeeds on all ranks or on none. The buffer is that of a created window. */
    static Parts open(Communicator parent, Window.Flavor flavor, Buf buffer, long bytes, int unit) {
        Parts parts = new Parts(parent, flavor);
        try {
            parts.cards = Together.gather(parts.ranks, () -> {
                        if (bytes < 0 || unit < 1) {
                            throw new WeftException(
                                    ErrorClass.ARGUMENT,
                                    "a window of " + bytes + " bytes with a displacement unit of " + unit);
                        }
                        Card own = flavor == Window.Flavor.SHARED
                                ? new Card(bytes, unit, new byte[0], new byte[0], new byte[0], 0)
                                : parts.expose(buffer, bytes, unit);
                        return own.encode();
                    })
                    .stream()
                    .map(Card::decode)
                    .toList();
            parts.units = parts.cards.stream().mapToInt(Card::unit).toArray();
            if (flavor == Window.Flavor.SHARED) {
                parts.share();
            }
            return parts;
        } catch (WeftException e) {
            parts.close();
            throw e;
        }
    }

    private Card expose(Buf buffer, long bytes, int unit) {
        Background.requireUsable("a window", buffer, true, true);
        Agent agent = Agent.of(ranks.mpi());
        // Peers on the host map the control words of any window, and so lock it without the agent.
        RegisteredMemory registered = allocate(agent, flavor == Window.Flavor.ALLOCATED ? bytes : 0);
        cleanups.push(registered::close);
        own = flavor == Window.Flavor.ALLOCATED ? Buf.of(registered.segment().asSlice(ControlWords.BYTES)) : buffer;
        NearPart part = new NearPart(
                Team.of(ranks), registered.segment(), new Memory(flavor == Window.Flavor.DYNAMIC ? null : own));
        ownMemory = part.memory;
        byte[] bytesKey = flavor == Window.Flavor.CREATED ? register(agent, part.plain) : new byte[0];
        if (!deviceAtomics) {
            reached.set(ranks.rank(), part);
        }
        long service = agent.serve(question -> Slice.answer(question, part::carryOut));
        cleanups.push(() -> agent.withdraw(service));
        return new Card(bytes, unit, agent.worker.address(), registered.key(), bytesKey, service);
    }

    private byte[] register(Agent agent, MemorySegment memory) {
        if (memory.byteSize() == 0) {
            return new byte[0];
        }
        RegisteredMemory registered = agent.worker.register(memory);
        cleanups.push(registered::close);
        return registered.key();
    }

    private static RegisteredMemory allocate(Agent agent, long bytes) {
        try {
            return agent.worker.allocate(ControlWords.BYTES + bytes);
        } catch (WeftException e) {
            throw new WeftException(
                    ErrorClass.NO_MEMORY, "no memory for a window of " + bytes + " bytes: " + e.getMessage(), e);
        }
    }

    /** All the ranks' control words come first, so that their memory is contiguous. */
    private void share() {
        long position = ControlWords.BYTES * cards.size();
        SharedMemory file = SharedFile.open(
                ranks, position + cards.stream().mapToLong(Card::bytes).sum());
        cleanups.push(file::close);
        for (int rank = 0; rank < cards.size(); rank++) {
            MemorySegment segment = file.segment().asSlice(position, bytes(rank));
            shared.add(segment);
            reached.set(
                    rank,
                    new NearPart(
                            Team.of(ranks),
                            file.segment().asSlice(rank * ControlWords.BYTES),
                            new Memory(Buf.of(segment))));
            position += segment.byteSize();
        }
        own = Buf.of(shared.get(ranks.rank()));
    }

    Buf own() {
        return own;
    }

    /** Is empty unless the window is shared. */
    List<MemorySegment> shared() {
        return shared;
    }

    Memory ownMemory() {
        return ownMemory;
    }

    long bytes(int rank) {
        return cards.get(rank).bytes;
    }

    int unit(int rank) {
        return units[rank];
    }

    Part of(int rank) {
        Part known = reached.get(rank);
        if (known != null) {
            return known;
        }
        reached.compareAndSet(rank, null, reach(cards.get(rank)));
        return requireNonNull(reached.get(rank));
    }

    private Part reach(Card card) {
        Agent agent = Agent.of(ranks.mpi());
        Endpoint endpoint = agent.endpoint(card.address);
        waiting.await(endpoint.connected().future());
        RemoteMemory remote = endpoint.remoteMemory(card.key);
        cleanups.push(remote::close);
        MemorySegment mapped = deviceAtomics || flavor != Window.Flavor.ALLOCATED
                ? null
                : remote.segment().orElse(null);
        if (mapped != null) {
            return new NearPart(Team.of(ranks), mapped, new Memory(Buf.of(mapped.asSlice(ControlWords.BYTES))));
        }
        boolean onDevices = deviceAtomics || endpoint.transport().equals(RcTransport.NAME);
        return new FarPart(
                agent, endpoint, card.service, remote, onDevices ? bytesOf(card, endpoint, remote) : null, waiting);
    }

    private @Nullable RemoteBytes bytesOf(Card card, Endpoint endpoint, RemoteMemory words) {
        if (flavor == Window.Flavor.ALLOCATED) {
            return new RemoteBytes(words, ControlWords.BYTES);
        }
        return card.bytesKey.length == 0 ? null : new RemoteBytes(endpoint.remoteMemory(card.bytesKey), 0);
    }

    /** Is {@link Part#completion} of all the parts. */
    CompletableFuture<?> completion() {
        return CompletableFuture.allOf(IntStream.range(0, reached.length())
                .mapToObj(reached::get)
                .filter(Objects::nonNull)
                .map(Part::completion)
                .toArray(CompletableFuture<?>[]::new));
    }

    void closeWithOthers() {
        boolean deferred = false;
        try {
            deferred = !CollectiveClose.await(ranks, ranks.async(CollectiveOperations::barrier), this::close);
        } finally {
            if (!deferred) {
                close();
            }
        }
    }

    private void close() {
        cleanups.forEach(Runnable::run);
    }
}
