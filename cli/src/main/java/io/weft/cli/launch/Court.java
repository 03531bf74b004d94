package io.weft.cli.launch;

import io.weft.WeftException;
import io.weft.job.arbiter.Arbiter;
import io.weft.job.arbiter.Notice;
import io.weft.job.arbiter.Office;
import io.weft.job.arbiter.Statement;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;

/** Seats a job's arbiter in the launcher: it carries the ranks' words, and tells the arbiter and the roster of their ends. */
final class Court implements Office {
    private static final Duration WAIT_FOR_STACKS = Duration.ofSeconds(2);

    final Arbiter arbiter;
    final FinalizeBarrier finalizeBarrier;
    private final Plan plan;
    private final Roster roster;
    private final Output output;
    private final Map<Integer, BlockingQueue<Notice>> mailboxes = new ConcurrentHashMap<>();

    Court(Plan plan, Roster roster, Output output) {
        this.plan = plan;
        this.roster = roster;
        this.output = output;
        this.arbiter = new Arbiter(plan.seats().size(), this);
        this.finalizeBarrier = new FinalizeBarrier(
                plan.seats().size(), rank -> deliver(rank, new Notice.Release("the other ranks have finished")));
    }

    void hear(int rank, byte[] statement) {
        try {
            arbiter.hear(rank, Statement.decode(statement));
        } catch (IOException e) {
            roster.fail(new Failure(1, "rank " + rank + " has sent a damaged statement: " + e));
        }
    }

    byte[] nextNotice(int rank, byte[] answer) throws InterruptedException {
        if (answer.length > 0) {
            hear(rank, answer);
        }
        return mailbox(rank).take().encode();
    }

    /** It waits for a burial under way, which may be what has ended the job. */
    synchronized void conclude() {
        arbiter.conclude();
    }

    String stacks() {
        return arbiter.stacks(WAIT_FOR_STACKS);
    }

    /** Learns that a rank has ended well in a process that lives on. */
    void retire(int rank) {
        if (plan.tolerant() && roster.isDeath(rank, 0)) {
            end(rank, 0);
        } else {
            roster.retire(rank);
            arbiter.end(rank);
        }
    }

    void end(int rank, int status) {
        if (plan.tolerant() && roster.isDeath(rank, status)) {
            bury(rank, Failure.ofExit(rank, roster.hostOf(rank), status));
        } else {
            roster.end(rank, status);
            arbiter.end(rank);
        }
    }

    void lose(List<String> hosts, Failure cause) {
        if (!plan.tolerant()) {
            roster.fail(cause);
        }
        for (int rank = 0; rank < plan.seats().size(); rank++) {
            if (hosts.contains(plan.seats().get(rank).hostName())) {
                bury(rank, new Failure(1, "rank " + rank + " has died, since " + cause.message()));
            }
        }
    }

    private synchronized void bury(int rank, Failure cause) {
        if (roster.bury(rank, cause)) {
            arbiter.bury(rank);
            say(cause.message() + "; the job goes on");
        }
    }

    private BlockingQueue<Notice> mailbox(int rank) {
        return mailboxes.computeIfAbsent(rank, _ -> new LinkedBlockingQueue<>());
    }

    @Override
    public void deliver(int rank, Notice notice) {
        mailbox(rank).add(notice);
    }

    @Override
    public void say(String text) {
        output.say(text);
    }

    @Override
    public void fail(WeftException verdict) {
        roster.fail(new Failure(1, String.valueOf(verdict.getMessage())));
    }
}
