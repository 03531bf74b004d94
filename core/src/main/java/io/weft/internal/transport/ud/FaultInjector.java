package io.weft.internal.transport.ud;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Simulates a bad network: of the datagrams that it sends, a share is lost, as many are repeated, and as many come late. */
final class FaultInjector {
    private static final int PERCENT = 100;

    private final long percent;
    private final SplittableRandom random;
    private @Nullable Runnable late;

    FaultInjector(long percent, long seed) {
        this.percent = percent;
        this.random = new SplittableRandom(seed);
    }

    void send(DatagramPort.Route route, ByteBuffer datagram) {
        Runnable overtaken = late;
        late = null;
        if (happens()) {
            ByteBuffer copy =
                    ByteBuffer.allocate(datagram.remaining()).put(datagram).flip();
            late = () -> route.send(copy);
        } else if (!happens()) {
            if (happens()) {
                route.send(datagram.duplicate());
            }
            route.send(datagram);
        }
        if (overtaken != null) {
            overtaken.run();
        }
    }

    private boolean happens() {
        return percent > 0 && random.nextInt(PERCENT) < percent;
    }
}
