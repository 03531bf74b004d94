package io.weft.internal.bootstrap.join;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.bootstrap.Placement;
import io.weft.internal.bootstrap.launcher.ControlMessage;
import io.weft.internal.bootstrap.launcher.ControlMessage.Kind;
import io.weft.internal.bootstrap.launcher.Unpacker;
import io.weft.internal.bootstrap.peer.ControlConnection;
import io.weft.internal.bootstrap.peer.ControlSockets;
import io.weft.internal.util.ErrorHints;
import io.weft.internal.util.Secret;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rank 0's side of joining. Rank 0 is also one of its clients.
 *
 * <pre>
 *  rank                                                       rank 0
 *    JOIN(size, host, time limit, milliseconds left)  ------&gt;
 *                                                     &lt;------  OK(nonce, placement), once all have come
 *    PUBLISH(address)                                 ------&gt;
 *                                                     &lt;------  OK(all addresses)
 * </pre>
 *
 * Either side may send FAILED(error class, reason) instead, and all ranks then get that. A connection without the key cannot fail the job.
 * It is named when the time is up, which is when the first rank's limit is.
 */
final class JoinServer implements ControlSockets.Server {
    /** How long ranks that come just after a failure are still told of it. */
    private static final Duration WAIT_FOR_LATECOMERS = Duration.ofSeconds(2);

    private static final int MOST_NAMED = 8;

    private final ControlSockets sockets;
    private final int size;
    private final NavigableMap<Integer, Member> members = new TreeMap<>();
    private final NavigableMap<Integer, byte[]> addresses = new TreeMap<>();
    private final Set<String> refusals = new LinkedHashSet<>();

    /** The ranks of the largest size that any has named, but for those that have come. */
    private final BitSet expected = new BitSet();

    private int largestSize;
    private long deadline;
    private String limit;
    private @Nullable ControlMessage failure;
    private boolean done;

    private record Member(ControlConnection connection, String host) {}

    JoinServer(JoinRequest request, ControlSockets sockets, long deadline) {
        this.sockets = sockets;
        this.size = request.size();
        this.deadline = deadline;
        this.limit = request.limitText();
    }

    @Override
    public void serve(ControlConnection connection) throws IOException {
        try {
            admit(connection, connection.receive().fields());
            ControlMessage message = connection.receive();
            if (message.kind() == Kind.FAILED) {
                fail(message);
            } else {
                publish(connection.rank(), message.fields().readBytes());
            }
            // A rank has no more to say, and closes when it has its answer.
            var _ = connection.receive();
        } catch (IOException e) {
            fail(ErrorClass.PEER_FAILED, "rank " + connection.rank() + " has left while the ranks were joining");
            throw e;
        }
    }

    private synchronized void admit(ControlConnection connection, Unpacker fields) throws IOException {
        int rank = connection.rank();
        int theirSize = fields.readInt(1, JoinRequest.MOST_RANKS);
        if (rank < 0 || rank >= theirSize) {
            throw new ProtocolException("there is no rank " + rank);
        }
        Member member = new Member(connection, fields.readString());
        String theirLimit = fields.readString();
        long theirDeadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(fields.readLong());
        if (theirDeadline - deadline < 0) {
            deadline = theirDeadline;
            limit = theirLimit;
        }
        Member same = members.get(rank);
        ControlMessage refusal = failure;
        if (refusal == null && theirSize != size) {
            refusal = failure(
                    ErrorClass.ARGUMENT,
                    "the sizes differ: rank 0 gives " + size + ", and rank " + rank + " gives " + theirSize);
        } else if (refusal == null && same != null) {
            refusal = failure(
                    ErrorClass.ARGUMENT,
                    "two have joined as rank " + rank + ", from " + same.connection.host() + " and from "
                            + connection.host());
        }
        expected.set(largestSize, Math.max(largestSize, theirSize));
        largestSize = Math.max(largestSize, theirSize);
        expected.clear(rank);
        if (refusal != null) {
            fail(refusal);
            connection.send(refusal);
        } else {
            members.put(rank, member);
        }
        notifyAll();
    }

    private synchronized void publish(int rank, byte[] address) {
        addresses.put(rank, address);
        notifyAll();
    }

    /** Answers the ranks as they become complete, and returns when all have had their last answer. */
    synchronized void run() {
        try {
            if (awaitAll(members, "joined")) {
                // The same ranks may soon join their next job at this address.
                sockets.stopListening();
                sendToAll(ControlMessage.of(
                        Kind.OK, 0, Secret.nonce(), placement().toString()));
                if (awaitAll(addresses, "opened its transports")) {
                    done = true;
                    sendToAll(ControlMessage.of(Kind.OK, 0, new ArrayList<>(addresses.values())));
                }
            } else {
                deadline = System.nanoTime() + WAIT_FOR_LATECOMERS.toNanos();
                awaitUntilDeadline(expected::isEmpty);
            }
        } catch (InterruptedException closing) {
            // Rank 0 has given up.
        }
    }

    private boolean awaitAll(Map<Integer, ?> present, String step) throws InterruptedException {
        awaitUntilDeadline(() -> failure != null || present.size() == size);
        if (present.size() < size && failure == null) {
            List<Integer> missing = IntStream.range(0, size)
                    .filter(rank -> !present.containsKey(rank))
                    .boxed()
                    .toList();
            fail(
                    ErrorClass.TIMED_OUT,
                    name(missing) + " not " + step + " within " + limit
                            + refusals.stream().map(text -> "; " + text).collect(Collectors.joining()));
            expected.clear();
        }
        return failure == null;
    }

    private static String name(List<Integer> ranks) {
        String first = ranks.stream().limit(MOST_NAMED).map(String::valueOf).collect(Collectors.joining(", "));
        String more = ranks.size() > MOST_NAMED ? " and " + (ranks.size() - MOST_NAMED) + " more" : "";
        return ranks.size() == 1 ? "rank " + first + " has" : "ranks " + first + more + " have";
    }

    private void awaitUntilDeadline(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean() && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
    }

    private Placement placement() {
        Map<String, Integer> numbers = new HashMap<>();
        members.values().forEach(member -> numbers.putIfAbsent(member.host, numbers.size()));
        return Placement.of(members.values().stream()
                .mapToInt(member -> numbers.getOrDefault(member.host, 0))
                .toArray());
    }

    private static ControlMessage failure(ErrorClass errorClass, String reason) {
        return ControlMessage.failure(new WeftException(errorClass, reason));
    }

    private void fail(ErrorClass errorClass, String reason) {
        fail(failure(errorClass, reason));
    }

    private synchronized void fail(ControlMessage cause) {
        if (failure == null && !done) {
            failure = cause;
            sendToAll(cause);
            notifyAll();
        }
    }

    private void sendToAll(ControlMessage message) {
        members.values().forEach(member -> member.connection.send(message));
    }

    @Override
    public synchronized void onRefused(InetAddress host, int rank, IOException reason) {
        if (reason instanceof ProtocolException && refusals.size() < MOST_NAMED) {
            String who = rank >= 0 ? "rank " + rank : "a connection";
            refusals.add(who + " from " + host.getHostAddress() + " was refused, since " + reason.getMessage());
        }
    }

    @Override
    public void onListenerFailure(IOException reason) {
        fail(ErrorClass.UNREACHABLE, "rank 0 cannot accept more connections: " + ErrorHints.on(reason));
    }
}
