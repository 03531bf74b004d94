package io.weft.cli.launch;

import io.weft.internal.bootstrap.launcher.ControlMessage;
import io.weft.internal.bootstrap.launcher.ControlMessage.Kind;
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

/** Answers the ranks' {@link ControlMessage}s, on loopback, with a thread for each. */
final class RankServer implements AutoCloseable {
    private static final int JOIN_TIME_LIMIT_MILLIS = 30_000;

    /** Connections beyond the two of each rank. When they are used up, the oldest that has not joined is dropped. */
    private static final int SPARE_CONNECTIONS = 64;

    private static final int LONGEST_HANDSHAKE = 1024;
    private static final int STACK_BYTES = 512 * 1024;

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
                // Not a virtual thread: their poller stays in a system call, and a JVM that exits waits 0.3 s for such
                // a thread.
                Thread.ofPlatform()
                        .name("weft-rank")
                        .daemon()
                        .stackSize(STACK_BYTES)
                        .start(() -> serve(socket));
            }
        } catch (IOException e) {
            if (!listener.isClosed()) {
                supervisor.fail(1, "the launcher cannot accept its ranks' connections: " + ErrorHints.on(e));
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
                ControlMessage request = ControlMessage.read(in, "rank " + rank, ControlMessage.MAX_BODY_BYTES);
                socket.getOutputStream()
                        .write(forward(new ControlMessage(request.kind(), rank, request.body()))
                                .encode());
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
        ControlMessage reply;
        int rank = -1;
        try {
            ControlMessage join = ControlMessage.read(in, "the rank", LONGEST_HANDSHAKE);
            rank = join.number();
            if (!MessageDigest.isEqual(join.fields().readBytes(), secret)) {
                throw new ProtocolException("the launcher on this port runs another job");
            }
            reply = switch (join.kind()) {
                case JOIN -> supervisor.request(ControlMessage.of(Kind.JOIN, rank));
                case RETURNED -> report(ControlMessage.of(Kind.RETURNED, rank));
                case LISTEN -> ControlMessage.ok();
                default -> throw new ProtocolException("a connection cannot begin with " + join.kind());
            };
        } catch (ProtocolException e) {
            reply = ControlMessage.refusal(e);
        }
        out.write(reply.encode());
        return reply.kind() == Kind.OK ? rank : -1;
    }

    private ControlMessage forward(ControlMessage request) throws InterruptedException, ProtocolException {
        return switch (request.kind()) {
            case PUBLISH, FINALIZE, LEAVE, ABORT, REPORT -> report(request);
            case LOOKUP, SKIPPED_FINALIZE, SPAWN, AWAIT_CAUSE, NEXT_NOTICE -> supervisor.request(request);
            default -> throw new ProtocolException("a rank cannot send " + request.kind());
        };
    }

    private ControlMessage report(ControlMessage report) {
        supervisor.report(report);
        return ControlMessage.ok();
    }

    @Override
    public void close() throws IOException {

        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
