package io.weft.job;

import io.weft.job.witness.ThreadCensus;

import io.weft.ErrorClass;
import io.weft.RankFailedException;
import io.weft.WeftException;
import io.weft.base.Secret;
import io.weft.job.arbiter.Notice;
import io.weft.job.arbiter.Statement;
import io.weft.job.witness.Witness;
import io.weft.messaging.Messaging;
import io.weft.transport.local.Switchboard;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** One rank of a {@link ThreadJob}. */
final class ThreadMember implements Job {
    final CompletableFuture<byte[]> address = new CompletableFuture<>();
    private final ThreadJob job;
    private final int rank;
    private final List<Notice> early = new ArrayList<>();
    private @Nullable Witness witness;
    volatile boolean crashed;

    ThreadMember(ThreadJob job, int rank) {
        this.job = job;
        this.rank = rank;
    }

    @Override
    public Messaging messaging(Map<String, String> settings) {
        return job.messaging(settings);
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return job.members.size();
    }

    @Override
    public int id() {
        return job.id;
    }

    @Override
    public Secret secret() {
        return job.secret;
    }

    @Override
    public Switchboard switchboard() {
        return job.switchboard;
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
            return job.members.get(other).address.join();
        } catch (CompletionException e) {
            throw new WeftException(ErrorClass.ABORTED, "the job is ending", e.getCause());
        }
    }

    @Override
    public void tell(Statement statement) {
        job.arbiter.hear(rank, statement);
    }

    @Override
    public synchronized void listen(Witness listener, boolean tolerant) {
        witness = listener;
        for (Notice notice : early) {
            var _ = listener.hear(notice);
        }
    }

    /** The caller is the arbiter. */
    synchronized void deliver(Notice notice) {
        if (witness == null) {
            early.add(notice);
        } else {
            witness.hear(notice).ifPresent(this::tell);
        }
    }

    @Override
    public void leave() {
        job.seeOffLoner();
    }

    @Override
    public WeftException abort(int status) {
        WeftException abort =
                new WeftException(ErrorClass.ABORTED, "rank " + rank + " aborted the job with status " + status);
        job.fail(abort);
        return abort;
    }

    @Override
    public Error crash(boolean tolerated) {
        Error crash = new Error("rank " + rank + " has crashed");
        crashed = true;
        if (tolerated && !job.members.stream().allMatch(member -> member.crashed)) {
            job.arbiter.bury(rank);
        } else {
            job.fail(new RankFailedException(rank, crash));
        }
        return crash;
    }
}
