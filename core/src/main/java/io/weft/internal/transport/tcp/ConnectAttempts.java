package io.weft.internal.transport.tcp;

import io.weft.internal.transport.socket.SocketAddresses;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The addresses of a peer that are still to be tried. One that refuses the connection is dropped. One that does not
 * answer, as behind a firewall, goes to the end of the queue, and the timeout grows.
 */
final class ConnectAttempts {
    private static final long FIRST_TIMEOUT_NANOS = 400_000_000;

    final TcpLink link;
    final Credentials credentials;
    final long start = System.nanoTime();
    private final Deque<InetSocketAddress> left;
    private final List<String> reasons = new ArrayList<>();
    private final boolean several;
    private long timeoutNanos = FIRST_TIMEOUT_NANOS;

    ConnectAttempts(TcpLink link, List<InetSocketAddress> addresses, Credentials credentials) {
        this.link = link;
        this.credentials = credentials;
        this.left = new ArrayDeque<>(addresses);
        this.several = addresses.size() > 1;
    }

    /** Returns attempts at the remaining addresses whose time starts now. */
    ConnectAttempts renewed() {
        return new ConnectAttempts(link, List.copyOf(left), credentials);
    }

    InetSocketAddress current() {
        return left.getFirst();
    }

    /** Moves on if the current address has been silent for too long and there is another, and tells whether it did. */
    boolean tryNextAddress(long silentNanos) {
        if (left.size() == 1 || silentNanos < timeoutNanos) {
            return false;
        }
        left.addLast(left.removeFirst());
        timeoutNanos += timeoutNanos / left.size();
        return true;
    }

    /** Drops the current address, and tells whether there is another. */
    boolean dropAddress(@Nullable String reason) {
        InetSocketAddress failed = left.removeFirst();
        reasons.add(several ? SocketAddresses.text(failed) + ": " + reason : reason);
        return !left.isEmpty();
    }

    String reasons() {
        return String.join("; ", reasons);
    }
}
