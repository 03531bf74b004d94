package io.weft.internal.transport.ud;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;

/** A network and a clock that a seed decides: datagrams are lost, repeated, delayed past each other and damaged. */
final class Network {
    private final SplittableRandom random;
    private final List<Queue<Packet>> queues = new ArrayList<>();
    private long serial;

    double loss;
    double duplication;
    double damage;
    long longestDelay = 1;
    int largest = 1400;
    long now;
    int sent;

    private record Packet(long due, long serial, int from, ByteBuffer bytes) {}

    Network(SplittableRandom random) {
        this.random = random;
        // The clock wraps in some runs, as System.nanoTime may.
        this.now = Long.MAX_VALUE - random.nextLong(2_000_000_000L);
    }

    /** A port's address is one byte: its number, from 0. */
    DatagramPort newPort() {
        int self = queues.size();
        Queue<Packet> queue = new PriorityQueue<>(
                (x, y) -> x.due != y.due ? Long.signum(x.due - y.due) : Long.compare(x.serial, y.serial));
        queues.add(queue);
        return new DatagramPort() {
            @Override
            public int largest() {
                return largest;
            }

            @Override
            public Route routeTo(byte[] address) {
                return datagram -> carry(self, address[0], datagram);
            }

            @Override
            public Route receive(ByteBuffer buffer) {
                if (queue.isEmpty() || queue.element().due - now > 0) {
                    return null;
                }
                Packet packet = queue.remove();
                buffer.put(packet.bytes);
                return datagram -> carry(self, packet.from, datagram);
            }
        };
    }

    private void carry(int from, int to, ByteBuffer datagram) {
        assertThat(datagram.remaining()).isLessThanOrEqualTo(largest);
        sent++;
        for (int copies = random.nextDouble() < duplication ? 2 : 1; copies > 0; copies--) {
            byte[] bytes = new byte[datagram.remaining()];
            datagram.get(datagram.position(), bytes);
            if (random.nextDouble() < damage) {
                bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
            }
            if (random.nextDouble() >= loss) {
                queues.get(to)
                        .add(new Packet(
                                now + 1 + random.nextLong(longestDelay), serial++, from, ByteBuffer.wrap(bytes)));
            }
        }
    }

    /** Moves the clock to the next arrival, or by the given time if that is sooner. */
    void advance(long most) {
        long step = most;
        for (Queue<Packet> queue : queues) {
            step = queue.isEmpty() ? step : Math.min(step, queue.element().due - now);
        }
        now += Math.max(1, step);
    }
}
