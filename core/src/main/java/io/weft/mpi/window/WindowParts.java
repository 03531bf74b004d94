package io.weft.mpi.window;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.mpi.AsyncWork;
import io.weft.internal.mpi.CollectiveClose;
import io.weft.internal.mpi.CollectiveSteps;
import io.weft.internal.mpi.RmaTeam;
import io.weft.internal.progress.Completion;
import io.weft.internal.progress.Condition;
import io.weft.internal.rma.Access;
import io.weft.internal.rma.AccumulateLock;
import io.weft.internal.rma.LocalTarget;
import io.weft.internal.rma.PendingAccesses;
import io.weft.internal.rma.Region;
import io.weft.internal.rma.RemoteRegion;
import io.weft.internal.rma.RemoteTarget;
import io.weft.internal.rma.RmaTarget;
import io.weft.internal.rma.TargetMemory;
import io.weft.internal.tag.Peer;
import io.weft.internal.transport.SharedMemory;
import io.weft.internal.util.Encoding;
import io.weft.memory.Buf;
import io.weft.mpi.CollectiveOperations;
import io.weft.mpi.Communicator;
import io.weft.mpi.Request;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The parts of a window: what each rank has said of its own, and the way to it, which is found on first use. */
final class WindowParts {
    final RmaTeam team;
    final Communicator ranks;
    final Window.Flavor flavor;
    final int size;
    private final PendingAccesses pending;
    private final AtomicReferenceArray<@Nullable RmaTarget> reached;
    private final Deque<Runnable> cleanups = new ConcurrentLinkedDeque<>();
    private final List<MemorySegment> shared = new ArrayList<>();
    private List<Description> descriptions = List.of();
    private int[] units = {};
    private Buf own = Buf.EMPTY;
    private TargetMemory ownMemory = new TargetMemory(Buf.EMPTY);

    /**
     * What a rank says of its part.
     *
     * @param controlKey the key of the words of its locks, which allocated memory follows
     * @param dataKey the key of the buffer of a created window, or empty if that is not off the heap
     */
    @SuppressWarnings("ArrayRecordComponent")
    private record Description(long bytes, int unit, byte[] controlKey, byte[] dataKey) {
        static Description decode(byte[] encoded) {
            try {
                DataInputStream in = Encoding.reader(encoded);
                return new Description(in.readLong(), in.readInt(), Encoding.readField(in), Encoding.readField(in));
            } catch (IOException e) {
                throw new WeftException(ErrorClass.MISMATCH, "another rank is not making this window", e);
            }
        }

        byte[] encode() {
            return Encoding.of(out -> {
                out.writeLong(bytes);
                out.writeInt(unit);
                Encoding.writeField(out, controlKey);
                Encoding.writeField(out, dataKey);
            });
        }
    }

    private WindowParts(Communicator parent, Window.Flavor flavor) {
        this.team = new RmaTeam(parent, "a window");
        this.ranks = team.ranks;
        this.flavor = flavor;
        this.size = ranks.size();
        this.pending = new PendingAccesses(team.progress());
        this.reached = new AtomicReferenceArray<>(size);
        cleanups.push(ranks::close);
    }

    /** Is a collective call that succeeds on all ranks or on none. The buffer is that of a created window. */
    static WindowParts open(Communicator parent, Window.Flavor flavor, Buf buffer, long bytes, int unit) {
        WindowParts parts = new WindowParts(parent, flavor);
        try {
            parts.exchange(CollectiveSteps.gather(
                    parts.ranks, () -> parts.expose(buffer, bytes, unit).encode()));
            return parts;
        } catch (WeftException e) {
            parts.close();
            throw e;
        }
    }

    private Description expose(Buf buffer, long bytes, int unit) {
        if (bytes < 0 || bytes > Long.MAX_VALUE / 2 || unit < 1) {
            throw new WeftException(
                    bytes < 0 || unit < 1 ? ErrorClass.ARGUMENT : ErrorClass.NO_MEMORY,
                    "a window of " + bytes + " bytes with a displacement unit of " + unit);
        }
        if (flavor == Window.Flavor.SHARED) {
            return new Description(bytes, unit, new byte[0], new byte[0]);
        }
        AsyncWork.requireUsable("a window", buffer, true, true);
        long allocated = flavor == Window.Flavor.ALLOCATED ? bytes : 0;
        // Peers on the host map the words of any window, and so lock it without its owner.
        Region control = kept(
                team.allocate(AccumulateLock.BYTES + allocated, "no memory for a window of " + allocated + " bytes"));
        own = flavor == Window.Flavor.ALLOCATED ? Buf.of(control.memory().asSlice(AccumulateLock.BYTES)) : buffer;
        ownMemory = new TargetMemory(flavor == Window.Flavor.DYNAMIC ? null : own);
        LocalTarget target = new LocalTarget(team.lockIn(control.memory()), ownMemory);
        control.serveSlices(target);
        // Where devices have the atomics, even the rank's own part is reached through them.
        if (!team.hasDeviceAtomics()) {
            reached.set(ranks.rank(), target);
        }
        byte[] dataKey = flavor == Window.Flavor.CREATED && target.plain().byteSize() > 0
                ? kept(team.register(target.plain())).key().encode()
                : new byte[0];
        return new Description(bytes, unit, control.key().encode(), dataKey);
    }

    private Region kept(Region region) {
        cleanups.push(() -> team.revoke(region));
        return region;
    }

    private void exchange(List<byte[]> encoded) {
        descriptions = encoded.stream().map(Description::decode).toList();
        units = descriptions.stream().mapToInt(Description::unit).toArray();
        switch (flavor) {
            case SHARED -> share();
            case ALLOCATED ->
                team.serveUnlessMappable(
                        descriptions.stream().map(Description::controlKey).toList());
            case CREATED, DYNAMIC -> team.serve();
        }
    }

    /** All the ranks' words come first, so that their memory is contiguous. */
    private void share() {
        long position = AccumulateLock.BYTES * size;
        SharedMemory file = SharedFile.open(
                ranks,
                position + descriptions.stream().mapToLong(Description::bytes).sum());
        cleanups.push(file::close);
        for (int rank = 0; rank < size; rank++) {
            MemorySegment segment = file.segment().asSlice(position, bytes(rank));
            shared.add(segment);
            AccumulateLock lock = team.lockIn(file.segment().asSlice(rank * AccumulateLock.BYTES));
            reached.set(rank, new LocalTarget(lock, new TargetMemory(Buf.of(segment))));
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

    TargetMemory ownMemory() {
        return ownMemory;
    }

    long bytes(int rank) {
        return descriptions.get(rank).bytes;
    }

    int unit(int rank) {
        return units[rank];
    }

    RmaTarget of(int rank) {
        RmaTarget known = reached.get(rank);
        return known != null ? known : reachFirst(rank);
    }

    private RmaTarget reachFirst(int rank) {
        reached.compareAndSet(rank, null, reach(rank));
        return requireNonNull(reached.get(rank));
    }

    private RmaTarget reach(int rank) {
        Description description = descriptions.get(rank);
        RemoteRegion control = team.reach(rank, description.controlKey);
        cleanups.push(() -> team.unmap(control));
        if (flavor != Window.Flavor.ALLOCATED) {
            return new RemoteTarget(
                    team, control, description.dataKey.length == 0 ? null : team.reach(rank, description.dataKey), 0);
        }
        MemorySegment mapped = control.segment();
        return mapped == null || team.hasDeviceAtomics()
                ? new RemoteTarget(team, control, control, AccumulateLock.BYTES)
                : new LocalTarget(team.lockIn(mapped), new TargetMemory(Buf.of(mapped.asSlice(AccumulateLock.BYTES))));
    }

    TicketLock lockOn(int rank) {
        return new TicketLock(of(rank), team);
    }

    void start(int rank, Access access) {
        of(rank).start(access, pending);
    }

    /** Waits until the accesses so far to a rank's part have taken effect, and throws if one has failed. */
    void flush(int rank) {
        if (reached.get(rank) instanceof LocalTarget local) {
            local.flush();
        } else {
            flush(team.team.peer(rank)::equals);
        }
    }

    void flushAll() {
        flush(_ -> true);
    }

    private void flush(Predicate<Peer> toPeer) {
        Completion.Failure failure = team.flush(pending, toPeer);
        VarHandle.fullFence();
        if (failure != null) {
            throw errorOf(failure);
        }
    }

    Request flushAsync(int rank) {
        VarHandle.fullFence();
        CompletableFuture<Boolean> end = new CompletableFuture<>();
        team.progress().run(() -> {
            Predicate<Peer> toPeer = team.team.peer(rank)::equals;
            Condition flushed = pending.flush(toPeer);
            team.progress().addTask(() -> flushed.isMet() && report(pending.takeFailure(toPeer), end));
        });
        return AsyncWork.request(ranks, end);
    }

    private boolean report(Completion.@Nullable Failure failure, CompletableFuture<Boolean> end) {
        return failure == null ? end.complete(true) : end.completeExceptionally(errorOf(failure));
    }

    /** The program holds no keys. One that is refused means that the target has closed the window, or freed its memory. */
    private WeftException errorOf(Completion.Failure failure) {
        return failure.errorClass() == ErrorClass.KEY
                ? error(ErrorClass.WINDOW, "the target has closed the window, or its memory is gone")
                : error(failure.errorClass(), failure.message());
    }

    WeftException error(ErrorClass errorClass, String message) {
        return team.team.self().error(errorClass, message);
    }

    void closeWithOthers() {
        boolean deferred = false;
        try {
            deferred = CollectiveClose.canMeet(ranks)
                    && !CollectiveClose.await(ranks, ranks.async(CollectiveOperations::barrier), this::close);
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
