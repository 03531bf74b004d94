package io.weft.job;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.base.Secret;
import io.weft.base.Uninterrupted;
import io.weft.transport.local.Switchboard;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** A job of processes that Weft's launcher started. */
final class LaunchedJob implements Job {
    /**
     * How long a rank holds back an error that a peer's failure may have caused, so that the launcher names the peer. A
     * peer that throws makes a collective call as it closes its resources, which shows here as a mismatch.
     */
    private static final Map<ErrorClass, Duration> SECONDARY_DELAYS =
            Map.of(ErrorClass.PEER_FAILED, Duration.ofSeconds(1), ErrorClass.MISMATCH, Duration.ofMillis(700));

    private static final int MOST_CAUSES = 16;

    private final LaunchTicket ticket;
    private final Switchboard switchboard = new Switchboard(1);

    // It stays open after leaving: try-with-resources closes Weft before the exception comes to the handler.
    private final Socket socket = new Socket(Proxy.NO_PROXY);
    private final DataInputStream replies;

    LaunchedJob(LaunchTicket ticket) {
        this.ticket = ticket;
        try {
            socket.setTcpNoDelay(true);
            socket.connect(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), ticket.port()));
            replies = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        } catch (IOException e) {
            throw lost(e);
        }
        ask(LaunchMessage.of(LaunchMessage.JOIN, ticket.rank(), ticket.secret().toHex()));
        endJobIfAThreadThrows();
    }

    /**
     * Otherwise any other thread of the program would keep the process, and so the whole job, waiting. A program with a
     * default handler of its own decides for all threads but this one.
     */
    private void endJobIfAThreadThrows() {
        Thread self = Thread.currentThread();
        Thread.UncaughtExceptionHandler own = self.getUncaughtExceptionHandler();
        boolean hasDefault = Thread.getDefaultUncaughtExceptionHandler() != null;
        if (!hasDefault) {
            Thread.setDefaultUncaughtExceptionHandler(endingJobAfter(LaunchedJob::printTrace));
        }
        self.setUncaughtExceptionHandler(
                endingJobAfter(hasDefault || !own.equals(self.getThreadGroup()) ? own : LaunchedJob::printTrace));
    }

    private Thread.UncaughtExceptionHandler endingJobAfter(Thread.UncaughtExceptionHandler printer) {
        return (thread, thrown) -> {
            try {
                LockSupport.parkNanos(delayOf(thrown).toNanos());
                printer.uncaughtException(thread, thrown);
            } finally {
                end(1, "threw " + thrown);
            }
        };
    }

    private static void printTrace(Thread thread, Throwable thrown) {
        System.err.print("Exception in thread \"" + thread.getName() + "\" ");
        thrown.printStackTrace(System.err);
    }

    private static Duration delayOf(Throwable thrown) {
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++, cause = cause.getCause()) {
            if (cause instanceof WeftException weft && SECONDARY_DELAYS.containsKey(weft.errorClass())) {
                return SECONDARY_DELAYS.get(weft.errorClass());
            }
        }
        return Duration.ZERO;
    }

    @Override
    public int rank() {
        return ticket.rank();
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
    public byte[] addressOf(int rank) {
        return ask(LaunchMessage.of(LaunchMessage.LOOKUP, rank, ""));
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
    public void leave() {
        ask(LaunchMessage.of(LaunchMessage.LEAVE, 0, ""));
    }

    @Override
    public WeftException abort(int status) {
        end(status, "aborted the job with status " + status);
        return new WeftException(ErrorClass.ABORTED, "the process is ending");
    }

    private void end(int status, String reason) {
        try {
            System.out.flush();
            System.err.flush();
            ask(LaunchMessage.of(LaunchMessage.ABORT, status, reason));
        } finally {
            System.exit(status);
        }
    }

    private synchronized byte[] ask(LaunchMessage request) {
        try {
            LaunchMessage reply = Uninterrupted.run(() -> {
                request.writeTo(socket.getOutputStream());
                return LaunchMessage.read(replies, "the launcher");
            });
            if (reply.kind() != LaunchMessage.OK) {
                throw new WeftException(
                        request.kind() == LaunchMessage.SPAWN ? ErrorClass.SPAWN : ErrorClass.STATE,
                        "rank " + ticket.rank() + ": " + reply.text());
            }
            return reply.body();
        } catch (IOException e) {
            throw lost(e);
        }
    }

    private WeftException lost(IOException cause) {
        return new WeftException(
                ErrorClass.ABORTED, "rank " + ticket.rank() + " cannot talk to its launcher: " + cause, cause);
    }
}
