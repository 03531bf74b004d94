package io.weft.cli.launch;

import io.weft.WeftException;
import io.weft.internal.bootstrap.launcher.MonitorCodec;
import io.weft.internal.monitor.JobMonitor;
import io.weft.internal.monitor.MonitorHost;
import io.weft.internal.monitor.Notice;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Runs the {@link JobMonitor} in the launcher. It carries messages between the monitor and the ranks, and tells the
 * monitor and the {@link JobState} when a rank ends.
 */
final class JobMonitorHost implements MonitorHost {
    private static final Duration WAIT_FOR_STACKS = Duration.ofSeconds(2);

    final JobMonitor monitor;
    final FinalizeBarrier finalizeBarrier;
    private final LaunchPlan plan;
    private final JobState state;
    private final JobOutput output;
    private final Map<Integer, BlockingQueue<Notice>> mailboxes = new ConcurrentHashMap<>();

    JobMonitorHost(LaunchPlan plan, JobState state, JobOutput output) {
        this.plan = plan;
        this.state = state;
        this.output = output;
        this.monitor = new JobMonitor(plan.placements().size(), this);
        this.finalizeBarrier = new FinalizeBarrier(
                plan.placements().size(),
                rank -> deliver(rank, new Notice.AbortWaits("the other ranks have finished")));
    }

    void receive(int rank, byte[] report) throws IOException {
        monitor.onReport(rank, MonitorCodec.decodeReport(report));
    }

    byte[] nextNotice(int rank, byte[] reply) throws IOException, InterruptedException {
        if (reply.length > 0) {
            receive(rank, reply);
        }
        return MonitorCodec.encode(mailbox(rank).take());
    }

    /** Runs the end-of-job checks. The lock makes it wait for a {@link #markDead} that may just have ended the job. */
    synchronized void runFinalChecks() {
        monitor.runFinalChecks();
    }

    String stacks() {
        return monitor.stacks(WAIT_FOR_STACKS);
    }

    /** Records that a rank has finished successfully while its JVM runs other ranks. */
    void markFinished(int rank) {
        if (plan.tolerant() && state.isDeath(rank, 0)) {
            end(rank, 0);
        } else {
            state.markFinished(rank);
            monitor.end(rank);
        }
    }

    void end(int rank, int status) {
        if (plan.tolerant() && state.isDeath(rank, status)) {
            markDead(rank, Failure.ofExit(rank, state.hostOf(rank), status));
        } else {
            state.end(rank, status);
            monitor.end(rank);
        }
    }

    void lose(List<String> hosts, Failure cause) {
        if (!plan.tolerant()) {
            state.fail(cause);
        }
        for (int rank = 0; rank < plan.placements().size(); rank++) {
            if (hosts.contains(plan.placements().get(rank).hostName())) {
                markDead(rank, new Failure(1, "rank " + rank + " has died, since " + cause.message()));
            }
        }
    }

    private synchronized void markDead(int rank, Failure cause) {
        if (state.markDead(rank, cause)) {
            monitor.markDead(rank);
            printMessage(cause.message() + "; the job goes on");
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
    public void printMessage(String text) {
        output.printMessage(text);
    }

    @Override
    public void fail(WeftException cause) {
        state.fail(new Failure(1, String.valueOf(cause.getMessage())));
    }
}
