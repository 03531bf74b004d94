package io.weft.internal.bootstrap.peer;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.bootstrap.Job;
import io.weft.internal.bootstrap.launcher.ControlMessage;
import io.weft.internal.bootstrap.launcher.ControlMessage.Kind;
import io.weft.internal.bootstrap.launcher.MonitorCodec;
import io.weft.internal.monitor.JobMonitor;
import io.weft.internal.monitor.MonitorHost;
import io.weft.internal.monitor.Notice;
import io.weft.internal.monitor.RankReport;
import io.weft.internal.util.ErrorHints;
import io.weft.internal.util.Uninterrupted;
import java.io.IOException;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the {@link JobMonitor} in a rank, once that is the lowest that is left. Other ranks may connect before it knows so.
 *
 * <p>It acts on no report until every rank has connected or is gone. It then knows all that an earlier leader has told any survivor, and
 * so contradicts none of it. A rank that has closed under a leader that has died counts as dead.
 */
final class MonitorLeader implements ControlSockets.Server, MonitorHost {
    private static final Duration BETWEEN_QUERIES = Duration.ofMillis(500);

    /** Most jobs' ranks close together, and so need no handover. */
    private static final Duration WAIT_FOR_OTHERS = Duration.ofMillis(500);

    /** For the same reason, most ranks need not learn that another has closed. */
    private static final Duration WAIT_BEFORE_ANNOUNCING = Duration.ofMillis(200);

    private final int rank;
    private final int size;
    private final boolean tolerant;
    /** A guest that throws only closes, and nothing ends its job. So the other ranks have to stop waiting for it. */
    private final boolean guest;

    private final ControlSockets sockets;
    private final Dialer dialer;
    private final JobMonitor monitor;
    private final Map<Integer, ControlConnection> members = new ConcurrentHashMap<>();
    private final Map<Integer, byte[]> finalReports = new HashMap<>();
    private final BitSet dead = new BitSet();

    /** Those whose deaths, revocations and decisions are not yet known. */
    private final BitSet awaited = new BitSet();

    private final List<List<Notice>> journals = new ArrayList<>();
    private final Map<MonitorJournal.Round, Notice> decided = new HashMap<>();
    private boolean leading;
    private boolean hasUnannounced;
    private volatile boolean stopped;
    private volatile @Nullable WeftException verdict;

    interface Dialer {
        ControlConnection connectTo(int rank) throws IOException;
    }

    MonitorLeader(Job job, boolean tolerant, ControlSockets sockets, Dialer dialer) {
        this.rank = job.rank();
        this.size = job.size();
        this.tolerant = tolerant;
        this.guest = job.isGuest();
        this.sockets = sockets;
        this.dialer = dialer;
        this.monitor = new JobMonitor(size, this);
        awaited.set(rank, size);
    }

    static WeftException expulsion(int rank) {
        return new WeftException(
                ErrorClass.ABORTED,
                "the other ranks have lost their connection to rank " + rank + ", and count it as dead");
    }

    @Override
    public void serve(ControlConnection connection) throws IOException, InterruptedException {
        int member = connection.rank();
        ControlMessage first = connection.receive();
        if (!admit(connection, first)) {
            return;
        }
        try {
            while (onMessage(member, connection.receive())) {}
        } catch (IOException e) {
            markDead(member);
            throw e;
        }
    }

    /** Returns true once the rank is a member and this one leads. */
    private synchronized boolean admit(ControlConnection connection, ControlMessage first)
            throws IOException, InterruptedException {
        int member = connection.rank();
        if (member < 0 || member >= size || dead.get(member)) {
            connection.send(Kind.REFUSED);
            return false;
        } else if (first.kind() != Kind.LISTEN) {
            connection.send(Kind.OK);
            return false;
        }
        journals.add(first.fields().readList(in -> MonitorCodec.decodeNotice(in.readBytes())));
        members.put(member, connection);
        awaited.clear(member);
        notifyAll();
        while (!leading && !stopped && !dead.get(member)) {
            wait();
        }
        return !stopped && !dead.get(member);
    }

    /** Tells a rank that counts as dead so, if it has connected or does later. */
    synchronized void expel(int member) {
        dead.set(member);
        awaited.clear(member);
        ControlConnection connection = members.remove(member);
        if (connection != null) {
            connection.send(Kind.REFUSED);
        }
        notifyAll();
    }

    /** Becomes the leader, given the final reports that the last one has handed over. */
    synchronized void lead(Map<Integer, byte[]> handedOver) {
        try {
            handedOver.keySet().forEach(awaited::clear);
            if (!await(awaited::isEmpty, BETWEEN_QUERIES)) {
                awaited.stream().forEach(other -> sockets.start(() -> queryUntilSettled(other)));
                while (!awaited.isEmpty()) {
                    wait();
                }
            }
            recover(handedOver);
            leading = true;
            notifyAll();
        } catch (IOException e) {
            fail(new WeftException(ErrorClass.ABORTED, "the job monitor has got a malformed report", e));
        } catch (InterruptedException closing) {
            // This rank has crashed.
        }
    }

    /** Asks a rank whether it is there, until it has connected or is gone. */
    private void queryUntilSettled(int other) {
        try {
            do {
                try (ControlConnection connection = dialer.connectTo(other)) {
                    connection.send(Kind.LOOKUP);
                    if (connection.receive().kind() != Kind.OK) {
                        fail(expulsion(rank));
                        break;
                    }
                }
            } while (!await(() -> !awaited.get(other), BETWEEN_QUERIES));
        } catch (IOException | InterruptedException gone) {
            // It is settled.
        }
        synchronized (this) {
            awaited.clear(other);
            notifyAll();
        }
    }

    private void recover(Map<Integer, byte[]> handedOver) throws IOException {
        for (Map.Entry<Integer, byte[]> closed : handedOver.entrySet()) {
            if (closed.getValue().length > 0) {
                onReport(closed.getKey(), closed.getValue());
            }
        }
        // Each journal has a prefix of one order of deaths, so this keeps that order.
        BitSet announced = new BitSet();
        List<Integer> everyone = IntStream.range(0, size).boxed().toList();
        for (List<Notice> journal : journals) {
            for (Notice notice : journal) {
                if (notice instanceof Notice.Gone gone && gone.rank() < size && !announced.get(gone.rank())) {
                    announced.set(gone.rank());
                    announceDeath(gone.rank());
                } else if (notice instanceof Notice.Revoked revoked) {
                    monitor.onReport(rank, new RankReport.Revocation(revoked.context(), everyone));
                } else if (notice instanceof Notice.Decision decision) {
                    decided.put(new MonitorJournal.Round(decision.context(), decision.round()), decision);
                }
            }
        }
        journals.clear();
        for (int other = 0; other < size; other++) {
            if (!announced.get(other) && !members.containsKey(other) && !finalReports.containsKey(other)) {
                announceDeath(other);
            }
        }
    }

    /** Returns false when the member needs no more. */
    private synchronized boolean onMessage(int member, ControlMessage message) throws IOException {
        if (stopped) {
            return true;
        }
        switch (message.kind()) {
            case REPORT -> onReport(member, message.fields().readBytes());
            case FAILED -> fail(message.readFailure());
            default -> throw new ProtocolException("a rank cannot send " + message.kind());
        }
        return members.containsKey(member);
    }

    private void onReport(int member, byte[] bytes) throws IOException {
        RankReport report = MonitorCodec.decodeReport(bytes);
        Notice decision = report instanceof RankReport.Vote vote
                ? decided.get(new MonitorJournal.Round(vote.context(), vote.round()))
                : null;
        if (decision != null) {
            deliver(member, decision);
            return;
        }
        if (guest && report instanceof RankReport.Finalized && !hasUnannounced) {
            hasUnannounced = true;
            sockets.start(this::announceClosedSoon);
        }
        monitor.onReport(member, report);
        if (report instanceof RankReport.Finalized) {
            monitor.end(member);
            finalReports.put(member, bytes);
            ControlConnection connection = members.remove(member);
            if (connection != null) {
                connection.send(Kind.LEAVE);
            }
            notifyAll();
        }
        if (guest) {
            monitor.markClosedNonVotersDead();
        }
    }

    private synchronized void announceClosedSoon() {
        try {
            if (!await(() -> stopped, WAIT_BEFORE_ANNOUNCING)) {
                announceClosed();
            }
        } catch (InterruptedException closing) {
            // The next leader announces them.
        }
    }

    private void announceClosed() {
        if (hasUnannounced) {
            hasUnannounced = false;
            members.keySet().forEach(monitor::announceClosedTo);
        }
    }

    private synchronized void markDead(int member) {
        if (!stopped && !dead.get(member)) {
            announceDeath(member);
        }
    }

    private void announceDeath(int member) {
        expel(member);
        if (tolerant) {
            monitor.markDead(member);
        } else {
            fail(new WeftException(
                    ErrorClass.PEER_FAILED, "rank " + member + " has died, or exited without closing Weft"));
        }
    }

    /**
     * Stops after this rank has closed. A leader hands over to the next, or else is the last rank, and returns the failure of the final
     * checks if there is one.
     */
    synchronized @Nullable WeftException resign(boolean check) {
        long deadline = System.nanoTime() + WAIT_FOR_OTHERS.toNanos();
        Uninterrupted.await(() -> {
            var _ = await(() -> !leading || members.isEmpty(), Duration.ofNanos(deadline - System.nanoTime()));
        });
        stop();
        if (leading && !members.isEmpty()) {
            handOver();
        } else if (leading && check) {
            monitor.runFinalChecks();
        }
        return verdict;
    }

    private void handOver() {
        int next = members.keySet().stream().min(Integer::compare).orElseThrow();
        Map<Integer, byte[]> ranksAlone = new HashMap<>(finalReports);
        ranksAlone.replaceAll((_, _) -> new byte[0]);
        members.forEach(
                (member, connection) -> connection.send(Kind.HANDOVER, member == next ? finalReports : ranksAlone));
    }

    synchronized void stop() {
        stopped = true;
        notifyAll();
    }

    private synchronized boolean await(BooleanSupplier condition, Duration limit) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean() && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        return condition.getAsBoolean();
    }

    @Override
    public void onListenerFailure(IOException reason) {
        fail(new WeftException(
                ErrorClass.ABORTED,
                "rank " + rank + " cannot accept the other ranks' connections: " + ErrorHints.on(reason)));
        sockets.stopListening();
    }

    @Override
    public void deliver(int member, Notice notice) {
        if (notice instanceof Notice.ConfirmStall) {
            // A wait for a rank that has closed must fail, and not be taken for a deadlock.
            announceClosed();
        }
        ControlConnection connection = members.get(member);
        if (connection != null) {
            connection.send(Kind.NOTICE, (Object) MonitorCodec.encode(notice));
        }
    }

    @Override
    public void fail(WeftException cause) {
        if (stopped) {
            verdict = cause;
        }
        members.values().forEach(connection -> connection.send(ControlMessage.failure(cause)));
    }
}
