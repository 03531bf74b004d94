package io.weft.internal.bootstrap.peer;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.bootstrap.Job;
import io.weft.internal.bootstrap.Network;
import io.weft.internal.bootstrap.launcher.ControlMessage;
import io.weft.internal.bootstrap.launcher.MonitorCodec;
import io.weft.internal.bootstrap.launcher.Unpacker;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.monitor.Notice;
import io.weft.internal.monitor.RankReport;
import io.weft.internal.monitor.client.MonitorClient;
import io.weft.internal.transport.socket.Interfaces;
import io.weft.internal.util.DaemonThread;
import io.weft.internal.util.ErrorHints;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives a rank the job monitor where Weft's launcher is absent. The lowest rank that is left is the leader, and runs the monitor. When a
 * rank loses the leader, it tries the next ranks in their order, up to itself, and brings the new leader up to date from its {@link
 * MonitorJournal}.
 *
 * <pre>
 *  rank                                      leader
 *    LISTEN(notices so far), REPORT...  ---&gt;
 *                                       &lt;---  NOTICE..., FAILED
 *    REPORT(Finalized)                  ---&gt;
 *                                       &lt;---  LEAVE, or HANDOVER if the leader has closed first
 * </pre>
 */
public final class PeerMonitor {
    private final Job job;
    private final Owner owner;
    private final ControlSockets sockets;
    private final MonitorLeader leader;
    private final MonitorJournal journal = new MonitorJournal();
    private final Set<InetAddress> silentHosts = ConcurrentHashMap.newKeySet();
    private final byte[] address;

    /** Completes when this rank needs no leader any more: with true if one has taken its final report. */
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();

    private @Nullable ControlConnection toLeader;
    private volatile boolean failed;
    private volatile boolean hasClosed;

    /** What the kind of job adds. */
    public interface Owner {
        /** Returns the {@linkplain #address address} that a rank has published. */
        byte[] monitorAddressOf(int rank);

        /** Ends the job. All ranks are told, and the one that should report it is marked. */
        void fail(WeftException cause, boolean reports);
    }

    /** Starts to listen. */
    public PeerMonitor(Job job, Settings settings, Owner owner) {
        this.job = job;
        this.owner = owner;
        this.sockets = new ControlSockets(job.rank(), job.secret(), settings);
        this.leader = new MonitorLeader(job, settings.get(Setting.FAULT_TOLERANCE), sockets, this::connectTo);
        try {
            Interfaces interfaces = Network.forControl(job, settings);
            this.address = interfaces.encode(sockets.listen(interfaces.binding(), job.size(), leader));
        } catch (IOException e) {
            sockets.close();
            throw unreachable("cannot listen for the other ranks", e);
        }
    }

    public byte[] address() {
        return address.clone();
    }

    /** Connects to rank 0. Call it once all ranks have published their addresses. */
    public void connect() {
        try {
            follow(0);
        } catch (IOException e) {
            throw unreachable("cannot reach rank 0 by TCP; see net_devices", e);
        }
    }

    private WeftException unreachable(String what, IOException cause) {
        return new WeftException(
                ErrorClass.UNREACHABLE, "rank " + job.rank() + " " + what + ": " + ErrorHints.on(cause), cause);
    }

    private ControlConnection connectTo(int rank) throws IOException {
        IOException failure = new NoRouteToHostException("its host is silent");
        for (InetSocketAddress candidate : Interfaces.candidates(owner.monitorAddressOf(rank))) {
            try {
                if (!silentHosts.contains(candidate.getAddress())) {
                    return requireRank(sockets.connect(candidate), rank);
                }
            } catch (SocketTimeoutException | NoRouteToHostException e) {
                silentHosts.add(candidate.getAddress());
                failure = e;
            } catch (IOException e) {
                failure = e;
            }
        }
        throw failure;
    }

    private static ControlConnection requireRank(ControlConnection connection, int rank) throws IOException {
        if (connection.rank() != rank) {
            connection.close();
            throw new ProtocolException("rank " + connection.rank() + " listens at that address");
        }
        return connection;
    }

    private void follow(int rank) throws IOException {
        ControlConnection connection = connectTo(rank);
        synchronized (this) {
            toLeader = connection;
            journal.replay(connection);
        }
        if (rank == job.rank()) {
            sockets.start(() -> leader.lead(journal.finalReports()));
        }
    }

    public synchronized void report(RankReport report) {
        hasClosed |= report instanceof RankReport.Finalized;
        send(journal.record(report));
    }

    /** Has the leader tell all ranks that the job has failed. */
    public synchronized void fail(WeftException cause) {
        failed = true;
        send(journal.record(ControlMessage.failure(cause)));
    }

    private synchronized void send(ControlMessage message) {
        if (toLeader != null) {
            toLeader.send(message);
        }
    }

    private synchronized ControlConnection toLeader() {
        return requireNonNull(toLeader);
    }

    /** Starts passing the monitor's notices to a client. */
    public void listen(MonitorClient client) {
        sockets.start(() -> {
            try {
                while (!released.isDone()) {
                    receiveFrom(toLeader(), client);
                }
            } finally {
                released.complete(false);
            }
        });
    }

    private void receiveFrom(ControlConnection connection, MonitorClient client) {
        try (connection) {
            while (!released.isDone()) {
                handle(connection.receive(), connection.rank(), client);
            }
        } catch (IOException lost) {
            followNext(connection.rank(), lost);
        }
    }

    private void followNext(int lost, IOException reason) {
        for (int rank = lost + 1; rank <= job.rank() && !released.isDone(); rank++) {
            try {
                if (!journal.isGone(rank)) {
                    follow(rank);
                    return;
                }
            } catch (IOException gone) {
                reason = gone;
            }
        }
        giveUp(unreachable("has lost the job monitor", reason));
    }

    private void giveUp(WeftException cause) {
        if (released.complete(false)) {
            owner.fail(cause, true);
        }
    }

    private void handle(ControlMessage message, int from, MonitorClient client) throws IOException {
        Unpacker fields = message.fields();
        switch (message.kind()) {
            case NOTICE -> onNotice(MonitorCodec.decodeNotice(fields.readBytes()), client);
            case HANDOVER -> journal.onHandover(fields);
            case LEAVE -> released.complete(true);
            case FAILED -> {
                failed = true;
                owner.fail(message.readFailure(), from == job.rank());
            }
            case REFUSED -> giveUp(MonitorLeader.expulsion(job.rank()));
            default -> throw new ProtocolException("the job monitor cannot send " + message.kind());
        }
    }

    private void onNotice(Notice notice, MonitorClient client) {
        if (journal.isNews(notice)) {
            if (notice instanceof Notice.Gone(int rank, boolean dead) && dead) {
                leader.expel(rank);
            }
            client.onNotice(notice).ifPresent(this::report);
        }
    }

    /**
     * Leaves once a leader has this rank's final report. It throws if this is the last rank, and the job fails its final checks. A rank
     * that still has sends to deliver reports later, and leaves in the background.
     */
    public void leave() {
        if (hasClosed) {
            awaitRelease();
        } else {
            DaemonThread.start("closing", this::awaitRelease).delayExit();
        }
    }

    private void awaitRelease() {
        try {
            WeftException verdict = released.join() ? leader.resign(!failed) : null;
            sockets.flush();
            if (verdict != null) {
                throw verdict;
            }
        } finally {
            sockets.close();
        }
    }

    /** Drops all connections, which the other ranks take for a death. */
    public void close() {
        released.complete(false);
        leader.stop();
        sockets.close();
    }
}
