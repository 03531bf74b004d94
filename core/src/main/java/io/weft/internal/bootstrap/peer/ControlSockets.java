package io.weft.internal.bootstrap.peer;

import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.util.DaemonThread;
import io.weft.internal.util.Secret;
import io.weft.internal.util.Tls;
import io.weft.internal.util.Uninterrupted;
import java.io.Closeable;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/** Makes and accepts a rank's {@link ControlConnection}s, and owns their sockets and threads, so that closing it leaves nothing. */
public final class ControlSockets implements AutoCloseable {
    private static final Duration WAIT_FOR_FLUSH = Duration.ofSeconds(1);
    private static final int KEEPALIVES = 3;

    /** Linux takes no longer time between keepalives. */
    private static final long LONGEST_SILENCE_MILLIS = TimeUnit.HOURS.toMillis(9);

    private final int rank;
    private final Secret secret;
    private final Settings settings;

    /** Half of {@code host_timeout}: the time until a silent host is asked, and the time that it has to answer. */
    private final int silenceMillis;

    private final Set<Closeable> sockets = ConcurrentHashMap.newKeySet();
    private final Set<ControlConnection> connections = ConcurrentHashMap.newKeySet();
    private final Queue<Socket> unproven = new LinkedBlockingQueue<>();
    private final List<Thread> threads = new ArrayList<>();
    private volatile @Nullable ServerSocket listener;
    private volatile boolean closed;

    /** What a listener does. Each call is made on a thread of its own. */
    public interface Server {
        /** Serves a connection until it is of no more use. What it has sent by then still arrives. */
        void serve(ControlConnection connection) throws IOException, InterruptedException;

        /** Learns of a connection that has failed its handshake. The rank is -1 unless that was for another key. */
        default void onRefused(InetAddress host, int rank, IOException reason) {}

        /** Learns that no more connections are accepted. */
        void onListenerFailure(IOException reason);
    }

    public ControlSockets(int rank, Secret secret, Settings settings) {
        this.rank = rank;
        this.secret = secret;
        this.settings = settings;
        this.silenceMillis = (int) Math.min(millisOf(Setting.HOST_TIMEOUT) / 2 + 1, LONGEST_SILENCE_MILLIS);
    }

    private long millisOf(Setting<Long> time) {
        return TimeUnit.NANOSECONDS.toMillis(settings.get(time));
    }

    /** Returns the port. Up to {@code max_pending_connections} more than the expected clients may be unproven at once. */
    public int listen(InetSocketAddress address, int clients, Server server) throws IOException {
        ServerSocket socket = own(new ServerSocket());
        int pending = Math.clamp(clients + settings.get(Setting.MAX_PENDING_CONNECTIONS), 1, Integer.MAX_VALUE);
        socket.bind(address, pending);
        listener = socket;
        start(() -> accept(socket, pending, server));
        return socket.getLocalPort();
    }

    private void accept(ServerSocket socket, int mostUnproven, Server server) {
        try {
            while (true) {
                Socket client = own(socket.accept());
                unproven.add(client);
                release(unproven.size() > mostUnproven ? unproven.poll() : null);
                start(() -> serve(client, server));
            }
        } catch (IOException e) {
            if (!socket.isClosed() && !closed) {
                server.onListenerFailure(e);
            }
        }
    }

    /** A client has no time limit, since it may be paused. The oldest that has proved nothing gives way to new ones. */
    private void serve(Socket client, Server server) {
        ControlConnection connection;
        try {
            connection = open(client, false);
        } catch (IOException e) {
            release(client);
            server.onRefused(
                    client.getInetAddress(),
                    e instanceof ControlHandshake.WrongKeyException wrong ? wrong.rank : -1,
                    e);
            return;
        } finally {
            unproven.remove(client);
        }
        try (connection) {
            server.serve(connection);
            connection.drain();
        } catch (IOException | InterruptedException e) {
            // The server has drawn its conclusions.
        }
    }

    public void stopListening() {
        release(listener);
    }

    /** Waits for as long as the other process is paused. It throws {@link SocketTimeoutException} if the host is silent. */
    public ControlConnection connect(InetSocketAddress address) throws IOException {
        Socket socket = dial(address);
        try {
            return open(socket, true);
        } catch (IOException e) {
            release(socket);
            throw e;
        }
    }

    /** Throws unless the host at an address answers. */
    void probe(InetSocketAddress address) throws IOException {
        try {
            release(dial(address));
        } catch (ConnectException refused) {
            // That is an answer.
        }
    }

    private Socket dial(InetSocketAddress address) throws IOException {
        Socket socket = own(new Socket(Proxy.NO_PROXY));
        try {
            socket.connect(address, silenceMillis);
            if (socket.getLocalSocketAddress().equals(socket.getRemoteSocketAddress())) {
                // TCP lets a socket that was given the very port that it dials connect to itself. A reset frees the
                // port.
                socket.setSoLinger(true, 0);
                throw new ConnectException("nothing listens there");
            }
            return socket;
        } catch (IOException e) {
            release(socket);
            throw e;
        }
    }

    private ControlConnection open(Socket socket, boolean client) throws IOException {
        socket.setTcpNoDelay(true);
        keepAlive(socket);
        ServerSocket own = listener;
        ControlHandshake self =
                new ControlHandshake(rank, own == null ? 0 : own.getLocalPort(), settings.get(Setting.ENCRYPT));
        ControlHandshake peer = ControlHandshake.run(socket, secret, self, client);
        Socket stream = self.encrypts() ? Tls.secure(socket, secret, client) : socket;
        socket.setSoTimeout(silenceMillis);
        ControlConnection connection = new ControlConnection(this, socket, stream, peer);
        connections.add(connection);
        if (closed) {
            connection.finish();
        }
        start(connection::writeAll);
        return connection;
    }

    private void keepAlive(Socket socket) throws IOException {
        int seconds = Math.ceilDiv(silenceMillis, 1000);
        socket.setKeepAlive(silenceMillis < LONGEST_SILENCE_MILLIS);
        socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, seconds);
        socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, Math.ceilDiv(seconds, KEEPALIVES));
        socket.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, KEEPALIVES);
    }

    /** Starts a thread that {@link #close} interrupts and waits for. */
    public synchronized void start(Runnable work) {
        if (!closed) {
            threads.removeIf(thread -> !thread.isAlive());
            threads.add(DaemonThread.start("control", work));
        }
    }

    private <T extends Closeable> T own(T socket) throws SocketException {
        sockets.add(socket);
        if (closed) {
            release(socket);
            throw new SocketException("this rank is closing");
        }
        return socket;
    }

    void release(ControlConnection connection, Socket socket) {
        connections.remove(connection);
        release(socket);
        synchronized (this) {
            notifyAll();
        }
    }

    private void release(@Nullable Closeable socket) {
        if (socket != null && sockets.remove(socket)) {
            try {
                socket.close();
            } catch (IOException e) {
                // The descriptor is free all the same.
            }
        }
    }

    /** Sends what is queued, and gives the other sides a moment to take it. */
    public void flush() {
        stopListening();
        connections.forEach(ControlConnection::finish);
        long deadline = System.nanoTime() + WAIT_FOR_FLUSH.toNanos();
        Uninterrupted.await(() -> awaitNoConnection(deadline));
    }

    private synchronized void awaitNoConnection(long deadline) throws InterruptedException {
        while (!connections.isEmpty() && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
    }

    @Override
    public void close() {
        List<Thread> started;
        synchronized (this) {
            closed = true;
            started = new ArrayList<>(threads);
        }
        started.remove(Thread.currentThread());
        sockets.forEach(this::release);
        started.forEach(Thread::interrupt);
        started.forEach(thread -> Uninterrupted.await(thread::join));
    }
}
