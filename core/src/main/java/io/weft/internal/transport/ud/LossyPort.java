package io.weft.internal.transport.ud;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Simulates a bad network: of the datagrams that it sends, a share is lost, as many are repeated, and as many come late. */
final class LossyPort implements DatagramPort {
    private static final int PERCENT = 100;

    private final DatagramPort real;
    private final long percent;
    private final SplittableRandom random;
    private @Nullable Runnable late;

    LossyPort(DatagramPort real, long percent, long seed) {
        this.real = real;
        this.percent = percent;
        this.random = new SplittableRandom(seed);
    }

    @Override
    public int largest() {
        return real.largest();
    }

    @Override
    public Route routeTo(byte[] address) throws IOException {
        return withFaults(real.routeTo(address));
    }

    @Override
    public @Nullable Route receive(ByteBuffer buffer) {
        Route back = real.receive(buffer);
        return back == null ? null : withFaults(back);
    }

    private Route withFaults(Route route) {
        return new Route() {
            @Override
            public void send(ByteBuffer datagram) {
                sendWithFaults(route, datagram);
            }

            @Override
            public int largest() {
                return route.largest();
            }
        };
    }

    private void sendWithFaults(Route route, ByteBuffer datagram) {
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
        return random.nextInt(PERCENT) < percent;
    }
}
