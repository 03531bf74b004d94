package io.weft.internal.bootstrap.join;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.bootstrap.launcher.ControlMessage;
import io.weft.internal.bootstrap.launcher.ControlMessage.Kind;
import io.weft.internal.bootstrap.launcher.Unpacker;
import io.weft.internal.bootstrap.peer.ControlConnection;
import io.weft.internal.bootstrap.peer.ControlSockets;
import io.weft.internal.config.Settings;
import io.weft.internal.util.ErrorHints;
import io.weft.internal.util.Machine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A rank's side of the exchange that {@link JoinServer} shows. A thread of its own uses the socket, so that the caller can be interrupted. */
final class JoinClient implements AutoCloseable {
    private static final long LONGEST_PAUSE_MILLIS = 200;

    /** Rank 0 keeps this rank's time limit, and needs a moment to say who is missing. */
    private static final Duration WAIT_FOR_REASON = Duration.ofSeconds(3);

    /** How long a rank 0 that cannot listen waits to hear from another rank 0 at the address. */
    private static final Duration WAIT_FOR_RIVAL = Duration.ofSeconds(2);

    private static final String UNKNOWN_NAME = "the name of its host is unknown";

    private final JoinRequest request;
    private final long deadline;
    private final ControlSockets sockets;
    private final BlockingQueue<ControlMessage> answers = new LinkedBlockingQueue<>();

    /** Completes when this rank's server has answered all, or at once if it has none. */
    private final CompletableFuture<Boolean> served = new CompletableFuture<>();

    private volatile @Nullable ControlConnection connection;
    private volatile String obstacle = "it does not answer";
    private boolean interrupted;

    /** Starts to join. Rank 0 first listens. */
    JoinClient(JoinRequest request, Settings settings) {
        this.request = request;
        this.deadline = System.nanoTime() + request.limit().toNanos();
        this.sockets = new ControlSockets(request.rank(), request.key(), settings);
        if (request.rank() == 0) {
            InetSocketAddress own = listen();
            sockets.start(() -> converse(() -> own));
        } else {
            served.complete(true);
            sockets.start(() -> converse(request::resolved));
        }
    }

    private InetSocketAddress listen() {
        JoinServer server = new JoinServer(request, sockets, deadline);
        InetSocketAddress address = awaitOwnName();
        try {
            int port = sockets.listen(address, request.size(), server);
            sockets.start(() -> {
                server.run();
                served.complete(true);
            });
            InetAddress host = address.getAddress();
            return new InetSocketAddress(host.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : host, port);
        } catch (IOException e) {
            throwIfRepeated(address);
            throw request.error(
                    ErrorClass.ADDRESS,
                    "it cannot listen there (" + ErrorHints.on(e)
                            + "); the address must be of its host, and no other rank 0 or other program may have the port");
        }
    }

    /** A new pod's name may be listed late, also for the pod itself. */
    private InetSocketAddress awaitOwnName() {
        try {
            InetSocketAddress address = request.resolved();
            while (address.isUnresolved()) {
                if (deadline - System.nanoTime() <= 0) {
                    throw request.error(ErrorClass.TIMED_OUT, UNKNOWN_NAME + " after " + request.limitText());
                }
                Thread.sleep(LONGEST_PAUSE_MILLIS);
                address = request.resolved();
            }
            return address;
        } catch (InterruptedException e) {
            throw onInterrupt();
        }
    }

    /** Joins whoever has the address. If that is another rank 0 of this job, all ranks so learn of the repeated rank. */
    private void throwIfRepeated(InetSocketAddress address) {
        try (sockets) {
            sockets.start(() -> converse(() -> address));
            ControlMessage answer = answers.poll(
                    Math.min(WAIT_FOR_RIVAL.toNanos(), deadline - System.nanoTime()), TimeUnit.NANOSECONDS);
            WeftException cause = answer == null || answer.kind() == Kind.OK ? null : answer.readFailure();
            if (cause != null && cause.errorClass() == ErrorClass.ARGUMENT) {
                throw request.error(ErrorClass.ARGUMENT, String.valueOf(cause.getMessage()));
            }
        } catch (IOException malformed) {
            // It is no rank 0.
        } catch (InterruptedException e) {
            throw onInterrupt();
        }
    }

    private WeftException onInterrupt() {
        interrupted = true;
        Thread.currentThread().interrupt();
        return request.error(ErrorClass.INTERRUPTED, "the thread was interrupted");
    }

    private void converse(Supplier<InetSocketAddress> target) {
        try (ControlConnection made = connect(target)) {
            long millisLeft = TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
            made.send(Kind.JOIN, request.size(), Machine.networkIdentity(), request.limitText(), millisLeft);
            connection = made;
            ControlMessage first = made.receive();
            answers.add(first);
            if (first.kind() == Kind.OK) {
                answers.add(made.receive());
            }
        } catch (ProtocolException e) {
            fail(ErrorClass.UNREACHABLE, "the connection to rank 0 was refused, since " + e.getMessage());
        } catch (IOException e) {
            fail(ErrorClass.PEER_FAILED, "rank 0 has left while the ranks were joining");
        } catch (InterruptedException closing) {
            // The caller has given up.
        }
    }

    private ControlConnection connect(Supplier<InetSocketAddress> target)
            throws ProtocolException, InterruptedException {
        for (long pause = 1; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            try {
                return sockets.connect(target.get());
            } catch (ProtocolException e) {
                throw e;
            } catch (IOException e) {
                obstacle = e instanceof UnknownHostException ? UNKNOWN_NAME : ErrorHints.on(e);
            }
            Thread.sleep(pause);
        }
    }

    private void fail(ErrorClass errorClass, String reason) {
        answers.add(ControlMessage.failure(new WeftException(errorClass, reason)));
    }

    /** Waits for rank 0's next answer and reads it, or throws why there is none. */
    <T> T awaitAnswer(Unpacker.Element<T> reader) {
        try {
            ControlMessage answer = answers.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (answer == null && connection != null) {
                answer = answers.poll(WAIT_FOR_REASON.toNanos(), TimeUnit.NANOSECONDS);
                obstacle = "it has stopped answering";
            }
            if (answer == null) {
                throw request.error(
                        ErrorClass.TIMED_OUT,
                        "rank 0 has not come within " + request.limitText() + " (" + obstacle + ")");
            } else if (answer.kind() != Kind.OK) {
                WeftException cause = answer.readFailure();
                throw request.error(cause.errorClass(), String.valueOf(cause.getMessage()));
            }
            return reader.read(answer.fields());
        } catch (IOException e) {
            throw request.error(ErrorClass.UNREACHABLE, "rank 0's answer is malformed: " + e.getMessage());
        } catch (InterruptedException e) {
            throw onInterrupt();
        }
    }

    void send(ControlMessage message) {
        ControlConnection made = connection;
        if (made != null) {
            made.send(message);
        }
    }

    @Override
    public void close() {
        if (!interrupted) {
            boolean _ = served.join();
            sockets.flush();
        }
        sockets.close();
    }
}
