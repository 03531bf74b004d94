package io.weft.testing;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;

/** Passes connections on loopback on to a port, and keeps what it has seen. */
public final class Relay implements AutoCloseable {
    private final ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final List<ByteArrayOutputStream> directions = new CopyOnWriteArrayList<>();
    private final AtomicBoolean corrupting = new AtomicBoolean();

    private interface Work {
        void run() throws IOException;
    }

    public Relay(int port) throws IOException {
        start(() -> {
            while (true) {
                Socket client = server.accept();
                Socket target = new Socket(server.getInetAddress(), port);
                sockets.addAll(List.of(client, target));
                start(() -> pass(client, target));
                start(() -> pass(target, client));
            }
        });
    }

    private void start(Work work) {
        Thread.ofPlatform().daemon().start(() -> {
            try {
                work.run();
            } catch (IOException e) {
                // A socket has closed, which ends this thread's work.
            }
        });
    }

    private void pass(Socket from, Socket to) throws IOException {
        ByteArrayOutputStream seen = new ByteArrayOutputStream();
        directions.add(seen);
        to.setTcpNoDelay(true);
        // An odd size cuts records and frames anywhere.
        byte[] piece = new byte[5003];
        try {
            for (int count; (count = from.getInputStream().read(piece)) > 0; ) {
                seen.write(piece, 0, count);
                if (count > 1000 && corrupting.getAndSet(false)) {
                    piece[count / 2] ^= 1;
                }
                to.getOutputStream().write(piece, 0, count);
            }
        } finally {
            to.shutdownOutput();
        }
    }

    public InetSocketAddress address() {
        return new InetSocketAddress(server.getInetAddress(), server.getLocalPort());
    }

    /** Flips one bit of the next long piece. */
    public void corrupt() {
        corrupting.set(true);
    }

    public long bytesSeen() {
        return directions.stream().mapToLong(ByteArrayOutputStream::size).sum();
    }

    public boolean hasSeen(String text) {
        return directions.stream()
                .anyMatch(seen -> seen.toString(StandardCharsets.ISO_8859_1).contains(text));
    }

    @Override
    public void close() throws IOException {
        server.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
