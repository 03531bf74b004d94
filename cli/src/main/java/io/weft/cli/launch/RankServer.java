package io.weft.cli.launch;

import io.weft.internal.bootstrap.launcher.LaunchMessage;
import io.weft.internal.util.ErrorHints;
import io.weft.internal.util.Secret;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** Answers the ranks' {@link LaunchMessage}s, on loopback, with a thread for each. */
final class RankServer implements AutoCloseable {
    private static final int JOIN_TIME_LIMIT_MILLIS = 30_000;

    /** Connections beyond the two of each rank. When they are used up, the oldest that has not joined is dropped. */
    private static final int SPARE_CONNECTIONS = 64;

    private static final int LONGEST_HANDSHAKE = 1024;

    private final Supervisor supervisor;
    private final byte[] secret;
    private final int mostWaiting;
    private final ServerSocket listener;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Queue<Socket> waiting = new LinkedBlockingQueue<>();

    RankServer(Supervisor supervisor, Secret secret, int ranks) throws IOException {
        this.supervisor = supervisor;
        this.secret = secret.toHex().getBytes(StandardCharsets.UTF_8);
        this.mostWaiting = 2 * ranks + SPARE_CONNECTIONS;
        this.listener = new ServerSocket(0, mostWaiting, InetAddress.ofLiteral("127.0.0.1"));
        Thread.ofPlatform().name("weft-accept").daemon().start(this::accept);
    }

    int port() {
        return listener.getLocalPort();
    }

    private void accept() {
        try {
            while (true) {
                Socket socket = listener.accept();
                sockets.add(socket);
                waiting.add(socket);
                Socket oldest = waiting.size() > mostWaiting ? waiting.poll() : null;
                if (oldest != null) {
                    oldest.close();
                }
                Thread.ofVirtual().start(() -> serve(socket));
            }
        } catch (IOException e) {
            if (!listener.isClosed()) {
                supervisor.report(new Supervisor.Failed(
                        new Failure(1, "the launcher cannot accept its ranks' connections: " + ErrorHints.on(e))));
            }
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(JOIN_TIME_LIMIT_MILLIS);
            DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
            int rank = admit(in, socket.getOutputStream());
            waiting.remove(socket);
            socket.setSoTimeout(0);
            while (rank >= 0) {
                reply(rank, LaunchMessage.read(in, "rank " + rank, LaunchMessage.LONGEST_BODY))
                        .writeTo(socket.getOutputStream());
            }
        } catch (IOException | InterruptedException e) {
            // A rank's end is judged by its exit status, and a stranger's does not matter.
        } finally {
            waiting.remove(socket);
            sockets.remove(socket);
        }
    }

    /** Returns the rank that has joined, or -1. */
    private int admit(DataInputStream in, OutputStream out) throws IOException, InterruptedException {
        LaunchMessage reply;
        int rank = -1;
        try {
            LaunchMessage join = LaunchMessage.read(in, "the rank", LONGEST_HANDSHAKE);
            rank = join.number();
            if (!MessageDigest.isEqual(join.body(), secret)) {
                reply = refusal("the launcher on this port runs another job");
            } else {
                reply = switch (join.kind()) {
                    case LaunchMessage.RETURNED -> report(new Supervisor.Returned(rank));
                    case LaunchMessage.LISTEN -> ok(new byte[0]);
                    default -> request(new Supervisor.Join(rank));
                };
            }
        } catch (ProtocolException e) {
            reply = refusal(e.getMessage());
        }
        reply.writeTo(out);
        return reply.kind() == LaunchMessage.OK ? rank : -1;
    }

    private LaunchMessage reply(int rank, LaunchMessage request) throws InterruptedException, ProtocolException {
        return switch (request.kind()) {
            case LaunchMessage.PUBLISH -> report(new Supervisor.Published(rank, request.body()));
            case LaunchMessage.FINALIZE -> report(new Supervisor.Finalizing(rank));
            case LaunchMessage.SKIPPED -> request(new Supervisor.SkippedFinalize(request.number()));
            case LaunchMessage.LEAVE -> report(new Supervisor.Left(rank));
            case LaunchMessage.ABORT ->
                report(new Supervisor.Failed(Failure.ofAbort(rank, request.number(), request.text())));
            case LaunchMessage.LOOKUP -> request(new Supervisor.AddressOf(request.number()));
            case LaunchMessage.SPAWN -> request(new Supervisor.Spawn(request.body()));
            case LaunchMessage.STATE -> report(new Supervisor.MonitorStatement(rank, request.body()));
            case LaunchMessage.HOLD -> request(new Supervisor.HoldBack(rank));
            case LaunchMessage.NEXT -> request(new Supervisor.NextNotice(rank, request.body()));
            default -> throw new ProtocolException("a request of kind " + request.kind());
        };
    }

    private LaunchMessage report(Supervisor.Report report) {
        supervisor.report(report);
        return ok(new byte[0]);
    }

    private LaunchMessage request(Supervisor.Request request) throws InterruptedException {
        try {
            return ok(supervisor.request(request));
        } catch (IOException e) {
            return refusal(e.getMessage());
        }
    }

    private static LaunchMessage refusal(@Nullable String reason) {
        return LaunchMessage.of(LaunchMessage.REFUSED, 0, String.valueOf(reason));
    }

    private static LaunchMessage ok(byte[] body) {
        return new LaunchMessage(LaunchMessage.OK, 0, body);
    }

    @Override
    public void close() throws IOException {

        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
