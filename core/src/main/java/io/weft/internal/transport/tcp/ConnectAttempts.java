package io.weft.internal.transport.tcp;

import io.weft.internal.transport.socket.SocketAddresses;
import io.weft.internal.util.Secret;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The addresses of a peer that a call has yet to try. One that refuses is dropped. One that is silent, as behind a
 * firewall, goes to the end of the line, and the next gets longer.
 */
final class ConnectAttempts {
    private static final long FIRST_PATIENCE_NANOS = 400_000_000;

    final TcpLink link;
    final Secret secret;
    final long start = System.nanoTime();
    private final Deque<InetSocketAddress> left;
    private final List<String> reasons = new ArrayList<>();
    private final boolean several;
    private long patienceNanos = FIRST_PATIENCE_NANOS;

    ConnectAttempts(TcpLink link, List<InetSocketAddress> addresses, Secret secret) {
        this.link = link;
        this.secret = secret;
        this.left = new ArrayDeque<>(addresses);
        this.several = addresses.size() > 1;
    }

    InetSocketAddress current() {
        return left.getFirst();
    }

    /** Moves on if the current address has been silent for too long and there is another, and tells whether it did. */
    boolean tryPassingOver(long silentNanos) {
        if (left.size() == 1 || silentNanos < patienceNanos) {
            return false;
        }
        left.addLast(left.removeFirst());
        patienceNanos += patienceNanos / left.size();
        return true;
    }

    /** Drops the current address, and tells whether there is another. */
    boolean giveUp(@Nullable String reason) {
        InetSocketAddress failed = left.removeFirst();
        reasons.add(several ? SocketAddresses.text(failed) + ": " + reason : reason);
        return !left.isEmpty();
    }

    String reasons() {
        return String.join("; ", reasons);
    }
}
