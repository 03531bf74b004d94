package io.weft.internal.bootstrap.join;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.bootstrap.Job;
import io.weft.internal.bootstrap.Placement;
import io.weft.internal.bootstrap.Rank;
import io.weft.internal.bootstrap.launcher.ControlMessage;
import io.weft.internal.bootstrap.launcher.ControlMessage.Kind;
import io.weft.internal.bootstrap.peer.PeerMonitor;
import io.weft.internal.bootstrap.peer.RankAddress;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.config.ThreadMode;
import io.weft.internal.monitor.RankReport;
import io.weft.internal.monitor.client.MonitorClient;
import io.weft.internal.monitor.client.ThreadCensus;
import io.weft.internal.transport.local.LocalRegistry;
import io.weft.internal.util.Secret;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rank of a job that {@code Mpi.join} has made. Nothing can end its process, so it always tolerates the deaths of others. */
public final class JoinedJob extends Job implements PeerMonitor.Owner {
    private final JoinClient client;
    private final Settings settings;
    private volatile List<RankAddress> addresses = List.of();
    private @Nullable PeerMonitor monitor;
    private volatile @Nullable MonitorClient listener;

    /** Each job has a secret of its own, which never crosses the network. */
    private JoinedJob(JoinRequest request, JoinClient client, Settings settings, byte[] nonce, Placement hosts) {
        super(
                ByteBuffer.wrap(nonce).getInt() & Integer.MAX_VALUE,
                request.rank(),
                request.size(),
                Secret.of(request.key().prove(nonce, "job secret".getBytes(StandardCharsets.US_ASCII))),
                hosts,
                Placement.apart(request.size()),
                new LocalRegistry(1));
        this.client = client;
        this.settings = settings;
    }

    /** Returns once all ranks have joined and can reach each other. If it throws, it leaves nothing behind. */
    public static Rank join(JoinRequest request, Settings given) {
        Settings settings = given.with(Setting.FAULT_TOLERANCE, true);
        try (JoinClient client = new JoinClient(request, settings)) {
            return client.awaitAnswer(answer -> new JoinedJob(
                            request, client, settings, answer.readBytes(), Placement.parse(answer.readString())))
                    .openRank();
        }
    }

    private Rank openRank() {
        try {
            monitor = new PeerMonitor(this, settings, this);
            return new Rank(this, settings);
        } catch (RuntimeException e) {
            client.send(ControlMessage.failure(
                    e instanceof WeftException weft
                            ? weft
                            : new WeftException(ErrorClass.PEER_FAILED, "rank " + rank() + " threw " + e)));
            if (monitor != null) {
                monitor.close();
            }
            throw e;
        }
    }

    private PeerMonitor monitor() {
        return requireNonNull(monitor);
    }

    @Override
    public boolean isGuest() {
        return true;
    }

    @Override
    public ThreadCensus census() {
        return settings.get(Setting.THREADS) == ThreadMode.MULTIPLE
                ? super.census()
                : ThreadCensus.ofGuest(registry().idleThreads());
    }

    @Override
    public void publish(byte[] address) {
        client.send(ControlMessage.of(
                Kind.PUBLISH, 0, (Object) new RankAddress(address, monitor().address()).encode()));
        addresses = client.awaitAnswer(answer -> answer.readList(in -> RankAddress.decode(in.readBytes())));
        monitor().connect();
    }

    @Override
    public byte[] addressOf(int rank) {
        return addresses.get(rank).transports();
    }

    @Override
    public byte[] monitorAddressOf(int rank) {
        return addresses.get(rank).monitor();
    }

    @Override
    public void report(RankReport report) {
        monitor().report(report);
    }

    @Override
    public void listen(MonitorClient monitorClient, boolean tolerant) {
        listener = monitorClient;
        monitor().listen(monitorClient);
    }

    @Override
    public void fail(WeftException cause, boolean reports) {
        requireNonNull(listener).abort(cause.errorClass(), String.valueOf(cause.getMessage()));
    }

    @Override
    public WeftException abort(int status) {
        WeftException abort =
                new WeftException(ErrorClass.ABORTED, "rank " + rank() + " aborted the job with status " + status);
        monitor().fail(abort);
        fail(abort, true);
        return abort;
    }

    @Override
    public Error crash(boolean tolerated) {
        monitor().close();
        return new Error("rank " + rank() + " has crashed");
    }

    @Override
    public void leave() {
        monitor().leave();
    }
}
