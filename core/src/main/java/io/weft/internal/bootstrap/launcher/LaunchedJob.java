package io.weft.internal.bootstrap.launcher;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.bootstrap.Placement;
import io.weft.internal.bootstrap.ProcessJob;
import io.weft.internal.bootstrap.SpawnRequest;
import io.weft.internal.bootstrap.launcher.ControlMessage.Kind;
import io.weft.internal.monitor.Notice;
import io.weft.internal.monitor.RankReport;
import io.weft.internal.monitor.client.MonitorClient;
import io.weft.internal.transport.local.LocalRegistry;
import io.weft.internal.util.DaemonThread;
import io.weft.internal.util.Secret;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A job of processes that Weft's launcher started. */
public final class LaunchedJob extends ProcessJob {
    private static final int MAX_REASON_CHARS = 2000;
    private final LaunchEnvironment ticket;
    private final int rank;
    private final LocalRegistry registry;

    // It stays open after leaving: try-with-resources closes Weft before the exception comes to the handler.
    private final LauncherConnection line;

    /** Completes when no more notices are wanted. */
    private final CompletableFuture<Boolean> deaf = new CompletableFuture<>();

    private volatile boolean listensToTheEnd;

    public LaunchedJob(LaunchEnvironment ticket, int rank, LocalRegistry registry) {
        this.rank = rank;
        this.registry = registry;
        this.ticket = ticket;
        this.line = new LauncherConnection(ticket, rank, Kind.JOIN);
    }

    /** Says that a rank has ended while its process lives on, whether it has joined or not. */
    public static void reportReturn(LaunchEnvironment ticket, int rank) {
        new LauncherConnection(ticket, rank, Kind.RETURNED).close();
    }

    public static LaunchedJob alone(LaunchEnvironment ticket) {
        if (ticket.ranks().size() != 1) {
            throw new WeftException(
                    ErrorClass.STATE, "in a JVM of several ranks, a rank must join from a thread that it has started");
        }
        return new LaunchedJob(ticket, ticket.ranks().getFirst(), new LocalRegistry(1));
    }

    @Override
    public Placement hosts() {
        return ticket.hosts();
    }

    @Override
    public Placement processes() {
        return ticket.processes();
    }

    @Override
    public boolean isNetworked() {
        return ticket.networked();
    }

    @Override
    public List<Integer> processors() {
        return ticket.processors().get(ticket.ranks().indexOf(rank));
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return ticket.size();
    }

    @Override
    public int id() {
        return ticket.id();
    }

    @Override
    public Secret secret() {
        return ticket.secret();
    }

    @Override
    public LocalRegistry registry() {
        return registry;
    }

    @Override
    public void publish(byte[] address) {
        line.ask(Kind.PUBLISH, address);
    }

    @Override
    public byte[] addressOf(int other) {
        return line.ask(Kind.LOOKUP, other);
    }

    @Override
    public String parentPort() {
        return ticket.parentPort();
    }

    @Override
    public int programNumber() {
        return ticket.program();
    }

    @Override
    public void spawn(SpawnRequest request) {
        line.ask(Kind.SPAWN, SpawnCodec.encode(request));
    }

    @Override
    public void tell(RankReport statement) {
        line.ask(Kind.REPORT, MonitorCodec.encode(statement));
        if (statement instanceof RankReport.Farewell && !listensToTheEnd) {
            deaf.complete(true);
        }
    }

    @Override
    public void listen(MonitorClient monitor, boolean tolerant) {
        listensToTheEnd = tolerant;
        DaemonThread.start("notices", () -> relay(monitor));
    }

    /** The line is closed in the end, since a JVM delays its exit for a thread that reads. */
    private void relay(MonitorClient monitor) {
        try (LauncherConnection notices = new LauncherConnection(ticket, rank, Kind.LISTEN)) {
            var _ = deaf.thenRun(notices::close);
            byte[] answer = {};
            while (!deaf.isDone()) {
                Notice notice = MonitorCodec.decodeNotice(notices.ask(Kind.NEXT_NOTICE, answer));
                answer = monitor.hear(notice).map(MonitorCodec::encode).orElse(new byte[0]);
            }
        } catch (IOException | WeftException e) {
            if (!deaf.isDone()) {
                monitor.abandon(String.valueOf(e.getMessage()));
            }
        }
    }

    @Override
    protected void holdBack() {
        line.ask(Kind.AWAIT_CAUSE);
    }

    @Override
    public void enterFinalize() {
        line.ask(Kind.FINALIZE);
    }

    @Override
    public boolean hasRankSkippedFinalize(Duration limit) {
        return line.ask(Kind.SKIPPED_FINALIZE, (int) limit.toMillis()).length > 0;
    }

    @Override
    public void leave() {
        line.ask(Kind.LEAVE);
    }

    @Override
    protected void reportEnd(int status, String reason) {
        deaf.complete(true);
        line.ask(Kind.ABORT, status, reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARS)));
    }
}
