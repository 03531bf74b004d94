package io.weft.cli.launch;

import io.weft.base.Secret;
import io.weft.job.LaunchMessage;
import io.weft.job.SpawnRequest;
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

/** Answers the ranks' {@link LaunchMessage}s, on loopback, with a thread for each. */
final class RankServer implements AutoCloseable {
    private static final int JOIN_TIME_LIMIT_MILLIS = 30_000;

    /** Connections beyond the ranks' own. When they are used up, the oldest that has not joined is dropped. */
    private static final int SPARE_CONNECTIONS = 64;

    private final Roster roster;
    private final Spawner spawner;
    private final byte[] secret;
    private final int mostWaiting;
    private final ServerSocket listener;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Queue<Socket> waiting = new LinkedBlockingQueue<>();

    interface Spawner {
        void spawn(SpawnRequest request) throws IOException;
    }

    RankServer(Roster roster, Secret secret, int ranks, Spawner spawner) throws IOException {
        this.spawner = spawner;
        this.roster = roster;
        this.secret = secret.toHex().getBytes(StandardCharsets.UTF_8);
        this.mostWaiting = ranks + SPARE_CONNECTIONS;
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
                Thread.ofPlatform().name("weft-serve").daemon().start(() -> serve(socket));
            }
        } catch (IOException e) {
            if (!listener.isClosed()) {
                roster.fail(new Failure(1, "the launcher cannot accept its ranks' connections: " + e.getMessage()));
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
                answer(rank, LaunchMessage.read(in, "rank " + rank)).writeTo(socket.getOutputStream());
            }
        } catch (IOException | InterruptedException e) {
            // A rank's end is judged by its exit status, and a stranger's does not matter.
        } finally {
            waiting.remove(socket);
            sockets.remove(socket);
        }
    }

    /** Returns the rank that has joined, or -1. */
    private int admit(DataInputStream in, OutputStream out) throws IOException {
        String refusal;
        try {
            LaunchMessage join = LaunchMessage.read(in, "the rank");
            if (join.kind() != LaunchMessage.JOIN || !MessageDigest.isEqual(join.body(), secret)) {
                refusal = "the launcher on this port runs another job";
            } else if (!roster.join(join.number())) {
                refusal =
                        "this rank has joined its job before, and can do so only once; for both MPI and OpenSHMEM, call Shmem.init(mpi.world())";
            } else {
                ok(new byte[0]).writeTo(out);
                return join.number();
            }
        } catch (ProtocolException e) {
            refusal = String.valueOf(e.getMessage());
        }
        LaunchMessage.of(LaunchMessage.REFUSED, 0, refusal).writeTo(out);
        return -1;
    }

    private LaunchMessage answer(int rank, LaunchMessage request) throws InterruptedException, ProtocolException {
        switch (request.kind()) {
            case LaunchMessage.PUBLISH -> roster.publish(rank, request.body());
            case LaunchMessage.LEAVE -> roster.leave(rank);
            case LaunchMessage.ABORT -> roster.fail(Failure.ofAbort(rank, request.number(), request.text()));
            case LaunchMessage.LOOKUP -> {
                byte[] address = roster.awaitAddress(request.number());
                return address != null
                        ? ok(address)
                        : LaunchMessage.of(LaunchMessage.REFUSED, 0, "rank " + request.number() + " has no address");
            }
            case LaunchMessage.SPAWN -> {
                try {
                    spawner.spawn(SpawnRequest.decode(request.body()));
                } catch (IOException e) {
                    return LaunchMessage.of(LaunchMessage.REFUSED, 0, "cannot spawn: " + e.getMessage());
                }
            }
            default -> throw new ProtocolException("a request of kind " + request.kind());
        }
        return ok(new byte[0]);
    }

    private static LaunchMessage ok(byte[] body) {
        return new LaunchMessage(LaunchMessage.OK, 0, body);
    }

    @Override
    public void close() throws IOException {
        roster.close();
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
