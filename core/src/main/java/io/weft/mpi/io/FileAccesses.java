package io.weft.mpi.io;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.bootstrap.RankResources;
import io.weft.internal.collective.schedule.Team;
import io.weft.internal.mpi.AsyncWork;
import io.weft.internal.mpi.CollectiveSteps;
import io.weft.internal.util.DaemonThread;
import io.weft.memory.Buf;
import io.weft.mpi.Communicator;
import io.weft.mpi.Request;
import io.weft.mpi.Status;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Checks the reads and writes of a {@link ParallelFile}, and makes them. */
final class FileAccesses {
    private static final int MOST_IO_THREADS = 4;

    final Communicator ranks;
    final Path path;
    final Set<FileMode> modes;
    final FileHandle handle;
    final FilePointers pointers;
    volatile FlatView flatView = new FlatView(View.BYTES);
    volatile boolean atomic;
    volatile boolean closed;

    private final RankResources resources;
    private final Runnable cleanup = this::release;

    /** Its threads end when they have been idle for a second. */
    private final ThreadPoolExecutor ioThreads;

    /** The non-blocking accesses that are under way, and those whose failure the program may not have seen. */
    private final Queue<Started> started = new ConcurrentLinkedQueue<>();

    private record Started(CompletableFuture<Status> work, Request request, boolean writing) {
        boolean hasSucceeded() {
            return work.state() == Future.State.SUCCESS;
        }

        /** A request that was awaited throws its error again, and one that was freed has dropped it. */
        boolean hasReportedFailure() {
            try {
                if (!request.isActive()) {
                    var _ = request.peek();
                }
                return false;
            } catch (WeftException e) {
                return true;
            }
        }
    }

    FileAccesses(Communicator ranks, Path path, Set<FileMode> modes, FileHandle handle) {
        this.ranks = ranks;
        this.path = path;
        this.modes = modes;
        this.handle = handle;
        this.pointers = new FilePointers(ranks);
        this.resources = ranks.unwrap(Team.class).self().resources();
        this.ioThreads = ioThreads();
        resources.addCleanup(cleanup);
    }

    private ThreadPoolExecutor ioThreads() {
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(
                        MOST_IO_THREADS,
                        MOST_IO_THREADS,
                        1,
                        TimeUnit.SECONDS,
                        new LinkedBlockingQueue<>(),
                        work -> resources.addThread(new DaemonThread("file", work))) {
                    @Override
                    protected void terminated() {
                        try {
                            handle.close();
                        } catch (WeftException unheard) {
                            // Only a close of the file that has got as far as its sync reports this.
                        }
                    }
                };
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Frees the threads and the descriptor once the accesses under way have ended. It needs no other rank. */
    void release() {
        closed = true;
        resources.removeCleanup(cleanup);
        ioThreads.shutdown();
    }

    Status access(Buf buffer, Place place, boolean writing) {
        return independent(plan(buffer, place, writing, false));
    }

    Request start(Buf buffer, Place place, boolean writing) {
        return start(plan(buffer, place, writing, true));
    }

    Status accessAll(Buf buffer, Place place, boolean writing) {
        FileTransfer transfer = planCollective(buffer, place, writing, false);
        if (!atomic) {
            return transfer.make((_, memory, bytes) -> TwoPhaseIo.move(ranks, transfer, memory, bytes));
        }
        List<Status> status = new ArrayList<>();
        CollectiveSteps.run(ranks, () -> status.add(independent(transfer)));
        return status.getFirst();
    }

    Request startAll(Buf buffer, Place place, boolean writing) {
        return place.equals(Place.SHARED)
                ? start(planCollective(buffer, place, writing, true))
                : start(buffer, place, writing);
    }

    private FileTransfer plan(Buf buffer, Place place, boolean writing, boolean inBackground) {
        check(buffer, place, writing, inBackground);
        return transfer(buffer, pointers.advance(place, items(buffer)), writing);
    }

    private FileTransfer planCollective(Buf buffer, Place place, boolean writing, boolean inBackground) {
        requireOpen();
        CollectiveSteps.run(ranks, () -> check(buffer, place, writing, inBackground));
        return transfer(buffer, pointers.advanceCollectively(place, items(buffer)), writing);
    }

    private FileTransfer transfer(Buf buffer, long offset, boolean writing) {
        return new FileTransfer(handle, flatView, flatView.position(offset, buffer.byteSize()), buffer, writing);
    }

    private long items(Buf buffer) {
        return buffer.byteSize() / flatView.view.item().byteSize();
    }

    private void check(Buf buffer, Place place, boolean writing, boolean inBackground) {
        String call = writing ? "write" : "read";
        requireMode(call, writing ? FileMode.WRITE : FileMode.READ);
        if (!place.equals(Place.SHARED)) {
            requireRandomAccess(call + " without the shared pointer");
        }
        if (writing && flatView.repeatsBytes && buffer.byteSize() > 0) {
            throw new WeftException(ErrorClass.TYPE, "write through a view whose pattern shows some bytes twice");
        }
        AsyncWork.requireUsable(call, buffer, !writing, inBackground);
        if (buffer.byteSize() % flatView.view.item().byteSize() != 0) {
            throw new WeftException(
                    ErrorClass.TYPE,
                    call + " of " + buffer + " through a view whose items have "
                            + flatView.view.item().byteSize() + " bytes");
        }
        long _ = flatView.position(place instanceof Place.Offset(long offset) ? offset : 0, buffer.byteSize());
    }

    private Status independent(FileTransfer transfer) {
        return atomic
                ? pointers.exclusively(() -> transfer.make(FileTransfer::moveIndependently))
                : transfer.make(FileTransfer::moveIndependently);
    }

    /** An atomic access takes a lock, which only a thread of the program may wait for. */
    private Request start(FileTransfer transfer) {
        CompletableFuture<Status> work =
                CompletableFuture.supplyAsync(() -> independent(transfer), atomic ? Runnable::run : ioThreads);
        Request request = AsyncWork.request(ranks, work);
        started.removeIf(Started::hasSucceeded);
        started.add(new Started(work, request, transfer.writing()));
        return request;
    }

    /** Waits for the non-blocking accesses. Their errors are left to their requests. */
    void awaitNonBlocking() {
        requireOpen();
        CollectiveSteps.runUninterrupted(
                ranks,
                () -> started.forEach(access -> AsyncWork.request(ranks, access.work.exceptionally(_ -> null))
                        .await()));
    }

    /** Throws if a non-blocking write has failed and no wait has reported that. Call it after {@link #awaitNonBlocking}. */
    void requireNoLostWrite() {
        Throwable lost = null;
        for (Started access : List.copyOf(started)) {
            if (access.work.isCompletedExceptionally()) {
                started.remove(access);
                if (lost == null && access.writing && !access.hasReportedFailure()) {
                    lost = access.work.exceptionNow();
                }
            }
        }
        if (lost != null) {
            throw new WeftException(
                    lost instanceof WeftException known ? known.errorClass() : ErrorClass.IO,
                    "a non-blocking write has failed: " + lost.getMessage(),
                    lost);
        }
    }

    void requireOpen() {
        if (closed) {
            throw new WeftException(ErrorClass.FILE, path + " is closed");
        }
    }

    void requireMode(String call, FileMode needed) {
        requireOpen();
        if (!modes.contains(needed)) {
            throw new WeftException(
                    needed == FileMode.WRITE ? ErrorClass.READ_ONLY : ErrorClass.ACCESS,
                    call + " on " + path + ", which was opened without " + needed);
        }
    }

    void requireRandomAccess(String call) {
        requireOpen();
        if (modes.contains(FileMode.SEQUENTIAL)) {
            throw new WeftException(ErrorClass.UNSUPPORTED, call + " on " + path + ", which was opened as SEQUENTIAL");
        }
    }
}
