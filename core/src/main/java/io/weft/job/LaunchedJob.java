package io.weft.job;

import io.weft.base.DaemonThread;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.base.Secret;
import io.weft.job.arbiter.Notice;
import io.weft.job.arbiter.Statement;
import io.weft.job.witness.Witness;
import io.weft.transport.local.Switchboard;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A job of processes that Weft's launcher started. */
final class LaunchedJob extends ProcessJob {
    private final LaunchTicket ticket;
    private final int rank;
    private final Switchboard switchboard;

    // It stays open after leaving: try-with-resources closes Weft before the exception comes to the handler.
    private final LauncherLine line;

    /** Completes when no more notices are wanted. */
    private final CompletableFuture<Boolean> deaf = new CompletableFuture<>();

    private volatile boolean listensToTheEnd;

    LaunchedJob(LaunchTicket ticket, int rank, Switchboard switchboard) {
        this.rank = rank;
        this.switchboard = switchboard;
        this.ticket = ticket;
        this.line = new LauncherLine(ticket, rank, LaunchMessage.JOIN);
    }

    /** Says that a rank has ended while its process lives on, whether it has joined or not. */
    static void reportReturn(LaunchTicket ticket, int rank) {
        new LauncherLine(ticket, rank, LaunchMessage.RETURNED).close();
    }

    static LaunchedJob alone(LaunchTicket ticket) {
        if (ticket.ranks().size() != 1) {
            throw new WeftException(
                    ErrorClass.STATE, "in a JVM of several ranks, a rank must join from a thread that it has started");
        }
        return new LaunchedJob(ticket, ticket.ranks().getFirst(), new Switchboard(1));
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
    public Switchboard switchboard() {
        return switchboard;
    }

    @Override
    public void publish(byte[] address) {
        ask(new LaunchMessage(LaunchMessage.PUBLISH, 0, address));
    }

    @Override
    public byte[] addressOf(int other) {
        return ask(LaunchMessage.of(LaunchMessage.LOOKUP, other, ""));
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
        try {
            ask(new LaunchMessage(LaunchMessage.SPAWN, 0, request.encode()));
        } catch (UncheckedIOException e) {
            throw new WeftException(
                    ErrorClass.SPAWN, "the commands and the class path of a spawn may have 65,535 bytes", e);
        }
    }

    @Override
    public void tell(Statement statement) {
        ask(new LaunchMessage(LaunchMessage.STATE, 0, statement.encode()));
        if (statement instanceof Statement.Farewell && !listensToTheEnd) {
            deaf.complete(true);
        }
    }

    @Override
    public void listen(Witness witness, boolean tolerant) {
        listensToTheEnd = tolerant;
        DaemonThread.start("notices",() -> relay(witness));
    }

    /** The line is closed in the end, since a JVM delays its exit for a thread that reads. */
    private void relay(Witness witness) {
        try (LauncherLine notices = new LauncherLine(ticket, rank, LaunchMessage.LISTEN)) {
            var _ = deaf.thenRun(notices::close);
            byte[] answer = {};
            while (!deaf.isDone()) {
                Notice notice = Notice.decode(notices.ask(new LaunchMessage(LaunchMessage.NEXT, 0, answer)));
                answer = witness.hear(notice).map(Statement::encode).orElse(new byte[0]);
            }
        } catch (IOException | WeftException e) {
            if (!deaf.isDone()) {
                witness.abandon(String.valueOf(e.getMessage()));
            }
        }
    }

    @Override
    void holdBack() {
        ask(LaunchMessage.of(LaunchMessage.HOLD, 0, ""));
    }

    @Override
    public void enterFinalize() {
        ask(LaunchMessage.of(LaunchMessage.FINALIZE, 0, ""));
    }

    @Override
    public boolean hasRankSkippedFinalize(Duration limit) {
        return ask(LaunchMessage.of(LaunchMessage.SKIPPED, (int) limit.toMillis(), "")).length > 0;
    }

    @Override
    public void leave() {
        ask(LaunchMessage.of(LaunchMessage.LEAVE, 0, ""));
    }

    @Override
    void reportEnd(int status, String reason) {
        deaf.complete(true);
        ask(LaunchMessage.of(LaunchMessage.ABORT, status, reason));
    }

    private byte[] ask(LaunchMessage request) {
        return line.ask(request);
    }
}
