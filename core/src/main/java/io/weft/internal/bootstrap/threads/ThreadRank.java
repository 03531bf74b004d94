package io.weft.internal.bootstrap.threads;

import io.weft.ErrorClass;
import io.weft.RankFailedException;
import io.weft.WeftException;
import io.weft.internal.bootstrap.Job;
import io.weft.internal.bootstrap.Placement;
import io.weft.internal.bootstrap.SpawnRequest;
import io.weft.internal.monitor.Notice;
import io.weft.internal.monitor.RankReport;
import io.weft.internal.monitor.client.MonitorClient;
import io.weft.internal.monitor.client.ThreadCensus;
import io.weft.messaging.Messaging;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** One rank of a {@link ThreadJob}. */
final class ThreadRank extends Job {
    final CompletableFuture<byte[]> address = new CompletableFuture<>();
    private final ThreadJob job;
    private final List<Notice> early = new ArrayList<>();
    private @Nullable MonitorClient monitor;
    volatile boolean crashed;

    ThreadRank(ThreadJob job, int rank, int size) {
        super(job.id, rank, size, job.secret, Placement.together(), Placement.together(), job.registry);
        this.job = job;
    }

    @Override
    public Messaging messaging(Map<String, String> settings) {
        return job.messaging(settings);
    }

    @Override
    public ThreadCensus census() {
        return job.census;
    }

    @Override
    public void publish(byte[] own) {
        address.complete(own);
    }

    @Override
    public byte[] addressOf(int other) {
        try {
            return job.ranks.get(other).address.join();
        } catch (CompletionException e) {
            throw new WeftException(ErrorClass.ABORTED, "the job is ending", e.getCause());
        }
    }

    @Override
    public void spawn(SpawnRequest request) {
        if (job.isSingleton()) {
            job.spawner().spawn(request);
        } else {
            super.spawn(request);
        }
    }

    @Override
    public void report(RankReport report) {
        job.monitor.onReport(rank(), report);
    }

    @Override
    public synchronized void listen(MonitorClient listener, boolean tolerant) {
        monitor = listener;
        for (Notice notice : early) {
            var _ = listener.onNotice(notice);
        }
    }

    /** The job monitor calls it. Notices are queued until the rank listens. */
    synchronized void deliver(Notice notice) {
        if (monitor == null) {
            early.add(notice);
        } else {
            monitor.onNotice(notice).ifPresent(this::report);
        }
    }

    @Override
    public void leave() {
        job.finishIfSingleton();
    }

    @Override
    public WeftException abort(int status) {
        WeftException abort =
                new WeftException(ErrorClass.ABORTED, "rank " + rank() + " aborted the job with status " + status);
        job.fail(abort);
        return abort;
    }

    @Override
    public Error crash(boolean tolerated) {
        Error crash = new Error("rank " + rank() + " has crashed");
        crashed = true;
        if (tolerated && !job.ranks.stream().allMatch(threadRank -> threadRank.crashed)) {
            job.monitor.markDead(rank());
        } else {
            job.fail(new RankFailedException(rank(), crash));
        }
        return crash;
    }
}
