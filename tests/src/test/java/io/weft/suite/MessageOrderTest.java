package io.weft.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;
import io.weft.mpi.SendMode;
import io.weft.mpi.Status;
import io.weft.testing.Data;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * Seeded random traffic against MPI's rule: of the messages from one rank that a receive accepts, it gets the oldest
 * that no earlier receive has got. Every rank works out the whole plan from the seed.
 */
class MessageOrderTest extends Suite {
    private static final int SEEDS = 12;
    private static final int MESSAGES = 60;
    private static final int TAGS = 3;

    private record Message(int source, int tag, int size, boolean synchronous, long content) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Posted(Request request, byte[] buffer, int source, int tag) {}

    @MpiTest(ranks = {1, 2, 4})
    void messagesMatchInOrder(Communicator world) {
        exchange(world, 0);
    }

    @MpiTest(
            ranks = {2, 4},
            settings = "unexpected_budget=64k")
    void messagesMatchInOrderWhileSendersAreThrottled(Communicator world) {
        exchange(world, 1000);
    }

    private static void exchange(Communicator world, long firstSeed) {
        for (long seed = firstSeed; seed < firstSeed + SEEDS; seed++) {
            List<Request> sends = new ArrayList<>();
            List<Message> expected = new ArrayList<>();
            for (int other = 0; other < world.size(); other++) {
                for (Message message : plan(seed, world.rank(), other)) {
                    Buf data = Buf.of(Data.bytes(message.content, message.size));
                    sends.add(
                            message.synchronous
                                    ? world.sendAsync(data, other, message.tag, SendMode.SYNCHRONOUS)
                                    : world.sendAsync(data, other, message.tag));
                }
                expected.addAll(plan(seed, other, world.rank()));
            }
            receiveAll(world, new Random(seed * 31 + world.rank()), expected, seed);
            Request.awaitAll(sends);
            world.barrier();
        }
    }

    private static List<Message> plan(long seed, int source, int destination) {
        SplittableRandom random = new SplittableRandom((seed * 64 + source) * 64 + destination);
        List<Message> plan = new ArrayList<>();
        for (int i = random.nextInt(MESSAGES); i > 0; i--) {
            int size = random.nextInt(6) == 0 ? SIZES[random.nextInt(SIZES.length - 1)] : random.nextInt(8, 100);
            plan.add(new Message(source, random.nextInt(TAGS), size, random.nextInt(10) == 0, random.nextLong()));
        }
        return plan;
    }

    private static void receiveAll(Communicator world, Random random, List<Message> left, long seed) {
        while (!left.isEmpty()) {
            for (Posted posted : postBatch(world, random, new ArrayList<>(left))) {
                Status status = posted.request.await();
                assertThat(posted.source).isIn(Mpi.ANY_SOURCE, status.source());
                Message oldest = takeOldest(left, status.source(), posted.tag);
                assertThat(status.tag()).as("seed %d", seed).isEqualTo(oldest.tag);
                Data.assertSame(
                        "seed " + seed,
                        Arrays.copyOf(posted.buffer, (int) status.count()),
                        Data.bytes(oldest.content, oldest.size));
            }
        }
    }

    /** Posts receives that are all sure to be matched. One from any source ends the batch, since its match is open. */
    private static List<Posted> postBatch(Communicator world, Random random, List<Message> unclaimed) {
        List<Posted> batch = new ArrayList<>();
        int source;
        do {
            Message wanted = unclaimed.get(random.nextInt(unclaimed.size()));
            source = random.nextInt(5) == 0 ? Mpi.ANY_SOURCE : wanted.source;
            int tag = random.nextInt(3) == 0 ? Mpi.ANY_TAG : wanted.tag;
            takeOldest(unclaimed, wanted.source, tag);
            byte[] buffer = new byte[SIZES[SIZES.length - 2]];
            batch.add(new Posted(world.receiveAsync(buffer, source, tag), buffer, source, tag));
        } while (source != Mpi.ANY_SOURCE && !unclaimed.isEmpty());
        return batch;
    }

    private static Message takeOldest(List<Message> messages, int source, int tag) {
        Message oldest = messages.stream()
                .filter(message -> message.source == source && (tag == Mpi.ANY_TAG || tag == message.tag))
                .findFirst()
                .orElseThrow();
        messages.remove(oldest);
        return oldest;
    }
}
