package io.weft.internal.transport.ud;

import static io.weft.internal.transport.PeerPolicy.RANK;
import static io.weft.internal.transport.PeerPolicy.WORKER;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.internal.transport.Link;
import io.weft.internal.transport.PeerPolicy;
import io.weft.internal.util.Secret;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** Runs the protocol with no socket, thread or real time, so that a seed repeats a run exactly. */
class SimulationTest {
    private static final int SEEDS = Integer.getInteger("simulation.seeds", 1000);
    private static final long SECOND = 1_000_000_000;
    private static final long OTHER_JOB = 1L << 32;

    /** An endpoint's first number is the low half of an identity. These wrap as signed and as unsigned numbers. */
    private static final long[] FIRST_NUMBERS = {0, 0x7FFFFFF0L, 0xFFFFFFF0L};

    private final Secret secret = Secret.of(new byte[] {1});
    private final List<Node> nodes = new ArrayList<>();
    private SplittableRandom random = new SplittableRandom(0);
    private Network network = new Network(random);

    @Test
    void everyFrameArrivesOnceAndInOrderWhateverTheNetworkDoes() throws IOException {
        long dropped = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            try {
                simulate(seed);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("with seed " + seed, e);
            }
            dropped += nodes.getFirst().drops.count();
        }
        assertThat(dropped).as("repeated and damaged datagrams").isGreaterThan(SEEDS);
    }

    private void simulate(int seed) throws IOException {
        nodes.clear();
        random = new SplittableRandom(seed);
        network = new Network(random);
        network.loss = seed % 4 == 0 ? 0.3 : random.nextDouble(0.3);
        network.duplication = random.nextDouble(0.3);
        network.damage = random.nextDouble(0.02);
        network.longestDelay = 1L << random.nextInt(14, 26);
        network.largest = random.nextInt(400, 3000);
        for (int i = 0; i < 3; i++) {
            long job = seed % 3 == 0 ? i : 0;
            add(job << 32 | (FIRST_NUMBERS[random.nextInt(FIRST_NUMBERS.length)] + i), RANK);
        }
        // Everyone sends first, before any datagram has arrived.
        Map<List<Node>, List<List<Object>>> sent = new HashMap<>();
        for (Node from : nodes) {
            for (Node to : nodes) {
                if (!from.equals(to)) {
                    sent.put(List.of(from, to), frames(random.nextInt(60), random.nextInt(8) == 0 ? 20_000 : 2000));
                    from.send(to.id, nodes.indexOf(to), sent.get(List.of(from, to)));
                }
            }
        }
        // The first node leaves as soon as its links have taken its frames, while another is not listening.
        Node leaver = nodes.getFirst();
        runUntil(leaver::hasHandedOver);
        leaver.iface.close();
        nodes.getLast().computing = true;
        runFor(random.nextLong(SECOND));
        nodes.getLast().computing = false;
        List<List<Node>> expected = sent.keySet().stream()
                .filter(pair -> !pair.getLast().equals(leaver))
                .toList();
        runUntil(() -> leaver.iface.hasFinished()
                && expected.stream()
                        .allMatch(
                                pair -> pair.getLast().from(pair.getFirst().id).size()
                                        >= sent.get(pair).size()));
        runFor(5 * SECOND);

        for (List<Node> pair : expected) {
            assertThat(pair.getLast().from(pair.getFirst().id).equals(sent.get(pair)))
                    .as("the frames are those sent")
                    .isTrue();
        }
        assertThat(nodes.get(1).failures).doesNotContainKey(nodes.get(2).id);
        assertThat(nodes.get(2).failures).doesNotContainKey(nodes.get(1).id);
    }

    @Test
    void aReceiverThatComputesForAnHourLosesNothingAndIsNotTakenForDead() throws IOException {
        Node sender = add(1, WORKER);
        Node receiver = add(2, WORKER);
        network.loss = 0.1;
        List<List<Object>> frames = frames(300, 4000);
        receiver.computing = true;
        sender.send(10, 1, frames);
        runFor(3600 * SECOND);
        assertThat(sender.hasHandedOver()).as("the window has closed").isFalse();
        receiver.computing = false;
        runUntil(() -> receiver.from(11).size() == frames.size());
        assertThat(receiver.from(11).equals(frames)).isTrue();
        assertThat(sender.failures).isEmpty();
    }

    @Test
    void retransmissionBacksOffAndASilentPeerIsReported() throws IOException {
        Node sender = add(1, WORKER);
        add(2, WORKER);
        network.loss = 1;
        sender.send(10, 1, frames(1, 10));
        runFor(29 * SECOND);
        assertThat(sender.failures).isEmpty();
        assertThat(network.sent)
                .as("a retransmission and a keepalive each second, and a few at first")
                .isBetween(55, 70);
        runFor(3 * SECOND);
        assertThat(sender.failures.get(10L)).contains("silent for longer than peer_timeout=30s");
    }

    @Test
    void aCloseIsReportedAfterTheLastFrameAndLeavesNoEndpoint() throws IOException {
        Node sender = add(1, WORKER);
        Node receiver = add(2, WORKER);
        sender.send(10, 1, frames(50, 1000));
        runUntil(sender::hasHandedOver);
        sender.iface.disconnect(10);
        runFor(5 * SECOND);
        assertThat(receiver.from(11)).hasSize(50);
        assertThat(receiver.failures).containsEntry(11L, "has closed its connection");
        assertThat(nodes).noneMatch(node -> node.iface.isInUse());
    }

    @Test
    void datagramsWithAnotherSecretMakeNoEndpoint() throws IOException {
        Node member = add(1, RANK);
        nodes.add(new Node(network, 2, RANK, Secret.of(new byte[] {2})));
        nodes.getLast().send(member.id, 0, frames(3, 10));
        runFor(SECOND);
        assertThat(member.drops.count()).isEqualTo(network.sent).isPositive();
        assertThat(member.iface.isInUse()).isFalse();
    }

    @Test
    void aSilentRankIsLostOnlyIfItIsOfAnotherJob() throws IOException {
        Node rank = add(0, RANK);
        Node sameJob = add(1, RANK);
        Node otherJob = add(OTHER_JOB, RANK);
        rank.send(sameJob.id, 1, frames(1, 10));
        rank.send(otherJob.id, 2, frames(1, 10));
        runFor(SECOND);
        network.loss = 1;
        runFor(28 * SECOND);
        assertThat(rank.failures).isEmpty();
        runFor(600 * SECOND);
        assertThat(rank.failures).containsOnlyKeys(otherJob.id);
        assertThat(rank.failures.get(otherJob.id)).contains("silent for longer than peer_timeout=30s");
    }

    @Test
    void aRankOfAnotherJobThatComputesAnswersKeepalivesOnALinkWithNoFrames() throws IOException {
        Node rank = add(0, RANK);
        Node busy = add(OTHER_JOB, RANK);
        busy.computing = true;
        rank.send(busy.id, 1, List.of());
        runFor(600 * SECOND);
        assertThat(rank.failures).isEmpty();
        network.loss = 1;
        runFor(40 * SECOND);
        assertThat(rank.failures).containsOnlyKeys(busy.id);
    }

    @Test
    void aCloseWaitsForARankOfAnotherJobThatComputes() throws IOException {
        Node sender = add(0, RANK);
        Node busy = add(OTHER_JOB, RANK);
        List<List<Object>> frames = frames(100, 4000);
        busy.computing = true;
        sender.send(busy.id, 1, frames);
        runUntil(sender::hasHandedOver);
        sender.iface.close();
        runFor(600 * SECOND);
        assertThat(sender.iface.hasFinished()).isFalse();
        busy.computing = false;
        runUntil(sender.iface::hasFinished);
        assertThat(busy.from(sender.id).equals(frames)).isTrue();
    }

    @Test
    void ranksOfTwoJobsMayConnectToEachOtherAtOnce() throws IOException {
        Secret otherSecret = Secret.of(new byte[] {2});
        Node one = add(0, RANK);
        Node other = new Node(network, OTHER_JOB, RANK, otherSecret);
        nodes.add(other);
        one.send(other.id, 1, otherSecret, frames(3, 10));
        other.send(one.id, 0, secret, frames(4, 10));
        runFor(SECOND);
        assertThat(other.from(one.id)).hasSize(3);
        assertThat(one.from(other.id)).hasSize(4);
    }

    private Node add(long id, PeerPolicy policy) {
        nodes.add(new Node(network, id, policy, secret));
        return nodes.getLast();
    }

    private List<List<Object>> frames(int count, int longest) {
        List<List<Object>> frames = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            byte[] payload = new byte[random.nextInt(longest)];
            random.nextBytes(payload);
            frames.add(Node.frame(random.nextInt(Link.FIRST_PRIVATE_KIND), random.nextLong(), payload));
        }
        return frames;
    }

    private void runFor(long nanos) {
        for (long start = network.now; network.now - start < nanos; ) {
            step();
        }
    }

    private void runUntil(BooleanSupplier condition) {
        for (long start = network.now; !condition.getAsBoolean(); ) {
            assertThat(network.now - start < 1800 * SECOND)
                    .as("it ends within half an hour of simulated time")
                    .isTrue();
            step();
        }
    }

    private void step() {
        network.advance(nodes.stream().mapToLong(Node::progress).reduce(SECOND / 2, Math::min));
    }
}
