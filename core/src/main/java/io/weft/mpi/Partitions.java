package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.internal.datatype.TypeSignature;
import io.weft.internal.progress.Wait;
import io.weft.memory.Buf;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * One side of a partitioned message. The sender's greeting pairs the two sides, in the order that they were set up.
 *
 * <pre>
 *  sender                                                  receiver
 *    once:        context of its own, partitions, bytes, types  ------&gt;
 *    each round:  one message per partition in that context, with its number as the tag
 * </pre>
 */
abstract sealed class Partitions {
    private static final int CONTEXT = 0;
    private static final int COUNT = 1;
    private static final int BYTES = 2;
    private static final int TYPES = 3;

    final PointToPointCalls owner;
    final Argument whole = new Argument();
    final int count;
    final int other;
    final int tag;
    final long[] greeting = new long[TYPES + 1];
    final Request greeted;

    /** The messages of this round, by the sender's partitions. */
    final Map<Integer, Request> messages = new ConcurrentHashMap<>();

    private final Argument piece = new Argument();

    private Partitions(PointToPointCalls owner, Argument buffer, int count, int other, int tag, boolean sending) {
        if (count < 1 || buffer.count() % count != 0) {
            throw owner.state.error(ErrorClass.COUNT, "cannot cut " + buffer + " into " + count + " equal partitions");
        }
        this.owner = owner;
        this.count = count;
        this.other = other;
        this.tag = tag;
        whole.wrapSlice(buffer, 0, buffer.bytes());
        long context = owner.state.team.context() + Teams.PARTITIONED;
        piece.wrap(Buf.of(greeting));
        if (sending) {
            greeting[CONTEXT] = owner.state.caller.allocateContext();
            greeting[COUNT] = count;
            greeting[BYTES] = whole.bytes();
            greeting[TYPES] = whole.signature;
        }
        this.greeted = sending
                ? owner.launchSend(context, piece, other, tag, SendMode.BUFFERED)
                : owner.launchReceive(context, piece, other, tag);
    }

    /** Begins a round. */
    abstract Activity start();

    final Argument piece(int partition) {
        long bytes = greeting[BYTES] / greeting[COUNT];
        piece.wrapSlice(whole, partition * bytes, bytes);
        // The sender's partitions may cut the receiver's items, so the greeting compares the types of the whole.
        piece.itemTypes = null;
        return piece;
    }

    /** A round, which ends when all its messages have been started and have ended. */
    final Activity round(Activity starting, Supplier<Status> status) {
        return new Activity() {
            @Override
            public boolean isMet() {
                return starting.isMet() && messages.values().stream().allMatch(Request::hasEnded);
            }

            @Override
            public boolean isConfined() {
                return whole.span.isConfined();
            }

            @Override
            public boolean explain(List<Wait> waits) {
                return starting.isMet()
                        ? Request.explainAll(messages.values(), waits)
                        : !greeted.hasEnded() && Request.explainAll(List.of(greeted), waits);
            }

            @Override
            public Status finish() {
                var _ = starting.finish();
                var _ = new CompositeActivity(List.copyOf(messages.values())).finish();
                return status.get();
            }
        };
    }

    static final class Outgoing extends Partitions {
        Outgoing(PointToPointCalls owner, Argument data, int count, int destination, int tag) {
            super(owner, data, count, destination, tag, true);
        }

        @Override
        Activity start() {
            messages.clear();
            return round(
                    new BackgroundActivity(owner.state.caller, () -> messages.size() == count, false, () -> {}),
                    () -> Status.EMPTY);
        }

        void send(int partition) {
            if (messages.containsKey(partition)) {
                throw owner.state.error(ErrorClass.REQUEST, "partition " + partition + " is ready already");
            }
            messages.put(
                    partition,
                    owner.launchSend(greeting[CONTEXT], piece(partition), other, partition, SendMode.STANDARD));
            owner.state.caller.progress.drain();
        }
    }

    static final class Incoming extends Partitions {
        Incoming(PointToPointCalls owner, Argument buffer, int count, int source, int tag) {
            super(owner, buffer, count, source, tag, false);
        }

        @Override
        Activity start() {
            messages.clear();
            return round(
                    new BackgroundActivity(owner.state.caller, this::tryReceiving, whole.span.isConfined(), () -> {}),
                    () -> other == Mpi.PROC_NULL
                            ? Status.FROM_NOBODY
                            : Status.of(other, tag, whole.type, greeting[BYTES]));
        }

        private boolean tryReceiving() {
            if (!greeted.hasEnded()) {
                return false;
            }
            var _ = greeted.outcome();
            long bytes = greeting[BYTES];
            if (bytes > whole.bytes()) {
                throw owner.state.error(
                        ErrorClass.COUNT,
                        "a partitioned receive of " + whole.bytes() + " bytes met a send of " + bytes);
            }
            if (bytes > 0 && !TypeSignature.match((int) greeting[TYPES], whole.signatureOf(bytes))) {
                throw owner.state.error(
                        ErrorClass.TYPE,
                        "a partitioned receive of " + whole + " met a send of others: "
                                + Signatures.difference((int) greeting[TYPES], whole.signatureOf(bytes)));
            }
            for (int partition = 0; partition < greeting[COUNT]; partition++) {
                messages.put(partition, owner.launchReceive(greeting[CONTEXT], piece(partition), other, partition));
            }
            return true;
        }

        boolean has(int partition) {
            if (messages.isEmpty()) {
                return other == Mpi.PROC_NULL;
            }
            long own = whole.bytes() / count;
            long sent = Math.max(1, greeting[BYTES] / greeting[COUNT]);
            int first = (int) Math.min(greeting[COUNT], partition * own / sent);
            int end = (int) Math.min(greeting[COUNT], Math.ceilDiv((partition + 1) * own, sent));
            // A partition that gets no bytes arrives with the whole message.
            return (first < end ? IntStream.range(first, end) : IntStream.range(0, messages.size()))
                    .mapToObj(messages::get)
                    .allMatch(message -> message.hasEnded() && !message.hasFailed());
        }
    }
}
