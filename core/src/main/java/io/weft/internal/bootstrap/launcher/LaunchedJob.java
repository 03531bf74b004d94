package io.weft.internal.bootstrap.launcher;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.bootstrap.ProcessJob;
import io.weft.internal.bootstrap.SpawnRequest;
import io.weft.internal.bootstrap.launcher.ControlMessage.Kind;
import io.weft.internal.monitor.Notice;
import io.weft.internal.monitor.RankReport;
import io.weft.internal.monitor.client.MonitorClient;
import io.weft.internal.transport.local.LocalRegistry;
import io.weft.internal.util.DaemonThread;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A job of processes that Weft's launcher started. */
public final class LaunchedJob extends ProcessJob {
    private static final int MAX_REASON_CHARS = 2000;
    private final LaunchEnvironment environment;

    // It stays open after leaving: try-with-resources closes Weft before the exception comes to the handler.
    private final LauncherConnection connection;

    /** Completes when no more notices are wanted. */
    private final CompletableFuture<Boolean> stopListening = new CompletableFuture<>();

    private volatile boolean listensAfterClose;

    public LaunchedJob(LaunchEnvironment environment, int rank, LocalRegistry registry) {
        super(
                environment.id(),
                rank,
                environment.size(),
                environment.secret(),
                environment.hosts(),
                environment.processes(),
                registry);
        this.environment = environment;
        this.connection = new LauncherConnection(environment, rank, Kind.JOIN);
    }

    /** Reports that a rank has finished while its process lives on, whether it has joined or not. */
    public static void reportReturn(LaunchEnvironment environment, int rank) {
        new LauncherConnection(environment, rank, Kind.RETURNED).close();
    }

    public static LaunchedJob ofOwnProcess(LaunchEnvironment environment) {
        if (environment.ranks().size() != 1) {
            throw new WeftException(
                    ErrorClass.STATE, "in a JVM of several ranks, a rank must join from a thread that it has started");
        }
        return new LaunchedJob(environment, environment.ranks().getFirst(), new LocalRegistry(1));
    }

    @Override
    public boolean isNetworked() {
        return environment.networked();
    }

    @Override
    public List<Integer> processors() {
        return environment.processors().get(environment.ranks().indexOf(rank()));
    }

    @Override
    public void publish(byte[] address) {
        connection.ask(Kind.PUBLISH, address);
    }

    @Override
    public byte[] addressOf(int other) {
        return connection.ask(Kind.LOOKUP, other);
    }

    @Override
    public String parentPort() {
        return environment.parentPort();
    }

    @Override
    public int programNumber() {
        return environment.program();
    }

    @Override
    public void spawn(SpawnRequest request) {
        connection.ask(Kind.SPAWN, SpawnCodec.encode(request));
    }

    @Override
    public void report(RankReport report) {
        connection.ask(Kind.REPORT, MonitorCodec.encode(report));
        if (report instanceof RankReport.Finalized && !listensAfterClose) {
            stopListening.complete(true);
        }
    }

    @Override
    public void listen(MonitorClient monitor, boolean tolerant) {
        listensAfterClose = tolerant;
        DaemonThread.start("notices", () -> receiveNotices(monitor));
    }

    /** The connection is closed at the end, because a thread that is blocked in a read delays the JVM's exit. */
    private void receiveNotices(MonitorClient monitor) {
        try (LauncherConnection notices = new LauncherConnection(environment, rank(), Kind.LISTEN)) {
            var _ = stopListening.thenRun(notices::close);
            byte[] answer = {};
            while (!stopListening.isDone()) {
                Notice notice = MonitorCodec.decodeNotice(notices.ask(Kind.NEXT_NOTICE, answer));
                answer = monitor.onNotice(notice).map(MonitorCodec::encode).orElse(new byte[0]);
            }
        } catch (IOException | WeftException e) {
            if (!stopListening.isDone()) {
                monitor.abort(ErrorClass.ABORTED, String.valueOf(e.getMessage()));
            }
        }
    }

    @Override
    protected void awaitCause() {
        connection.ask(Kind.AWAIT_CAUSE);
    }

    @Override
    public void enterFinalize() {
        connection.ask(Kind.FINALIZE);
    }

    @Override
    public boolean hasRankSkippedFinalize(Duration limit) {
        return connection.ask(Kind.SKIPPED_FINALIZE, (int) limit.toMillis()).length > 0;
    }

    @Override
    public void leave() {
        connection.ask(Kind.LEAVE);
    }

    @Override
    protected void reportEnd(int status, String reason) {
        stopListening.complete(true);
        connection.ask(Kind.ABORT, status, reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARS)));
    }
}
