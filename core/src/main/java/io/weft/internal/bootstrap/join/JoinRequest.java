package io.weft.internal.bootstrap.join;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.transport.socket.SocketAddresses;
import io.weft.internal.util.Secret;
import java.net.InetSocketAddress;
import java.time.Duration;

/** The arguments of {@code Mpi.join}. */
public record JoinRequest(InetSocketAddress address, int rank, int size, Secret key, Duration limit) {
    /** Every rank gets the addresses of all, and rank 0 has two threads for each. */
    public static final int MOST_RANKS = 4096;

    private static final Duration LONGEST_LIMIT = Duration.ofDays(36_500);

    public JoinRequest {
        require(size >= 1 && size <= MOST_RANKS, "a joined job has 1 to " + MOST_RANKS + " ranks, not " + size);
        require(rank >= 0 && rank < size, "join as rank " + rank + ", but the job has ranks 0 to " + (size - 1));
        require(address.getPort() != 0 || size == 1, "join at port 0, which the other ranks could not find");
        require(limit.isPositive(), "join with the time limit " + limit + ", which must be above zero");
        limit = limit.compareTo(LONGEST_LIMIT) < 0 ? limit : LONGEST_LIMIT;
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new WeftException(ErrorClass.ARGUMENT, message);
        }
    }

    /** Looks the host's name up again if that has failed before, since a new pod's name may be listed late. */
    InetSocketAddress resolved() {
        return address.isUnresolved() ? new InetSocketAddress(address.getHostString(), address.getPort()) : address;
    }

    String limitText() {
        return limit.toMillis() % 1000 == 0 ? limit.toSeconds() + " s" : limit.toMillis() + " ms";
    }

    WeftException error(ErrorClass errorClass, String reason) {
        return new WeftException(
                errorClass,
                "rank " + rank + " cannot join the job at " + SocketAddresses.text(address) + ": " + reason);
    }
}
