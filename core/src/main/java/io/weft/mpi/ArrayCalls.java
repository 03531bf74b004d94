package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.internal.buffer.TypeMatching;
import io.weft.internal.datatype.GrowingStorage;
import io.weft.internal.datatype.TypeSignature;
import io.weft.memory.Buf;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of a {@link Communicator} that work out the blocks, and return an array of primitives or of records. Each
 * first exchanges a header for each block:
 *
 * <pre>
 *  header = type signature of one element:32 | count:32
 * </pre>
 */
final class ArrayCalls {
    private final Communicator comm;
    private final CommunicatorState state;
    private final String call;

    ArrayCalls(Communicator comm, String call) {
        this.comm = comm;
        this.state = comm.state;
        this.call = call;
        requireSeveralSteps(comm, call);
    }

    /** Checks that a communicator can run a call that consists of several collectives. */
    static void requireSeveralSteps(Communicator comm, String call) {
        comm.state.check(() -> {
            comm.state.requireOneGroup(call);
            comm.collective.requireBlocking(call);
        });
    }

    static Buf view(@Nullable Object array) {
        return array instanceof Record[] records ? Buf.ofRecords(records) : Buf.ofArray(array);
    }

    static int length(CommunicatorState state, long count) {
        if (count < 0 || count > GrowingStorage.CAPACITY) {
            throw state.error(ErrorClass.COUNT, count + " elements do not fit in an array");
        }
        return (int) count;
    }

    /** All ranks learn the counts, so that all throw if the types differ or the result is too long. */
    <A> A gather(A data, int root) {
        requireRoot(root);
        Buf own = view(data);
        Blocks blocks = blocksOf(own, comm.allGather(header(own, own.count())));
        A all = newArray(data, root == comm.rank() ? blocks.extent() : 0);
        comm.gather(own, view(all), blocks, root);
        return all;
    }

    <A> A allGather(A data) {
        Buf own = view(data);
        Blocks blocks = blocksOf(own, comm.allGather(header(own, own.count())));
        A all = newArray(data, blocks.extent());
        comm.allGather(own, view(all), blocks);
        return all;
    }

    <A> A scatterEvenly(A all, int root) {
        return scatter(all, Blocks.even(view(all).count(), comm.size()), root);
    }

    <A> A scatter(A all, @Nullable Blocks blocks, int root) {
        requireRoot(root);
        Buf whole = view(all);
        Buf headers = root == comm.rank() ? headers(whole, blocks, comm.size(), whole.count()) : Buf.EMPTY;
        long[] header = new long[1];
        comm.scatter(headers, Buf.of(header), root);
        A own = newArray(all, blocksOf(whole, header).extent());
        comm.scatter(whole, blocks, view(own), root);
        return own;
    }

    <A> A allToAll(A data, Blocks sent) {
        return exchange(data, sent, announce(view(data), sent, Array.getLength(data)));
    }

    <A> A neighborAllToAll(A data, Blocks sent) {
        Topology neighbors = state.topology;
        if (neighbors == null) {
            throw state.refusal(ErrorClass.TOPOLOGY, call + " on a communicator that has no topology");
        }
        Buf own = view(data);
        long[] headers = new long[neighbors.sources().length];
        comm.neighborAllToAll(headers(own, sent, neighbors.destinations().length, own.count()), Buf.of(headers));
        Blocks received = blocksOf(own, headers);
        A result = newArray(data, received.extent());
        comm.neighborAllToAll(own, sent, view(result), received);
        return result;
    }

    <A> A redistribute(A data, IntUnaryOperator destination) {
        Grouping groups = groupByRank((int) view(data).count(), destination);
        return allToAll(groups.arrange(data), groups.blocks);
    }

    <A> A gatherByIndex(A own, Blocks blocks, long[] indices) {
        Buf block = view(own);
        requireCount(blocks, comm.size());
        if (blocks.count(comm.rank()) != block.count()) {
            throw state.refusal(
                    ErrorClass.COUNT,
                    call + " with " + block + " for this rank, whose block holds " + blocks.count(comm.rank()));
        }
        Grouping groups = groupByRank(indices.length, i -> blocks.ownerOf(indices[i]));
        Blocks askers = announce(block, groups.blocks, indices.length);
        long[] asked = exchange(groups.arrange(indices), groups.blocks, askers);
        A answers = select(own, asked.length, i -> placeInOwnBlock(blocks, asked[i]));
        return select(exchange(answers, askers, groups.blocks), indices.length, i -> groups.places[i]);
    }

    private int placeInOwnBlock(Blocks blocks, long index) {
        long place = index - blocks.offset(comm.rank());
        if (place < 0 || place >= blocks.count(comm.rank())) {
            throw state.refusal(
                    ErrorClass.MISMATCH,
                    call + " was asked for index " + index + " of another rank: the ranks gave different blocks");
        }
        return (int) place;
    }

    /** Where each element goes when they are grouped by rank, and otherwise keep their order. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Grouping(Blocks blocks, int[] places) {
        <A> A arrange(A data) {
            A grouped = newArray(data, places.length);
            for (int i = 0; i < places.length; i++) {
                System.arraycopy(data, i, grouped, places[i], 1);
            }
            return grouped;
        }
    }

    private Grouping groupByRank(int count, IntUnaryOperator rankOf) {
        int[] ranks = new int[count];
        long[] counts = new long[comm.size()];
        for (int i = 0; i < count; i++) {
            ranks[i] = rankOf.applyAsInt(i);
            if (!state.isMember(ranks[i])) {
                throw state.refusal(
                        ErrorClass.RANK,
                        call + " of element " + i + " to rank " + ranks[i] + " among " + comm.size() + " ranks");
            }
            counts[ranks[i]]++;
        }
        Blocks blocks = Blocks.of(counts);
        long[] next = blocks.offsets.clone();
        int[] places = new int[count];
        Arrays.setAll(places, i -> (int) next[ranks[i]]++);
        return new Grouping(blocks, places);
    }

    private static <A> A select(A source, int count, IntUnaryOperator indexOf) {
        A selected = newArray(source, count);
        for (int i = 0; i < count; i++) {
            System.arraycopy(source, indexOf.applyAsInt(i), selected, i, 1);
        }
        return selected;
    }

    /** Tells each rank what it will get, and returns what this one will. */
    private Blocks announce(Buf data, Blocks sent, long available) {
        long[] headers = new long[comm.size()];
        comm.allToAll(headers(data, sent, comm.size(), available), Buf.of(headers));
        return blocksOf(data, headers);
    }

    private <A> A exchange(A data, Blocks sent, Blocks received) {
        A result = newArray(data, received.extent());
        comm.allToAll(view(data), sent, view(result), received);
        return result;
    }

    private Buf headers(Buf data, @Nullable Blocks given, int ranks, long available) {
        Blocks blocks = requireCount(given, ranks);
        if (blocks.extent() > available) {
            throw state.refusal(
                    ErrorClass.COUNT, call + " of " + blocks.extent() + " elements from an array of " + available);
        }
        long type = header(data, 0);
        long[] headers = new long[ranks];
        Arrays.setAll(headers, rank -> type | blocks.count(rank));
        return Buf.of(headers);
    }

    private static long header(Buf data, long count) {
        return (long) signatureOf(data) << Integer.SIZE | count;
    }

    private static int signatureOf(Buf data) {
        // Primitives need no datatype, whose class is slow to initialize.
        return TypeMatching.word(data, data.hasDatatype() ? data.datatype().byteSize() : 0);
    }

    private Blocks blocksOf(Buf data, long[] headers) {
        int own = signatureOf(data);
        long[] counts = new long[headers.length];
        for (int i = 0; i < headers.length; i++) {
            int theirs = (int) (headers[i] >> Integer.SIZE);
            if (!TypeSignature.match(own, theirs)) {
                throw state.refusal(
                        ErrorClass.TYPE,
                        call + " of another kind of array than another rank's: " + Signatures.difference(own, theirs));
            }
            counts[i] = (int) headers[i];
        }
        Blocks blocks = Blocks.of(counts);
        int _ = length(state, blocks.extent());
        return blocks;
    }

    private Blocks requireCount(@Nullable Blocks blocks, int ranks) {
        if (blocks == null || blocks.counts.length != ranks) {
            String given = blocks == null ? "no" : Integer.toString(blocks.counts.length);
            throw state.refusal(ErrorClass.ARGUMENT, call + " among " + ranks + " ranks with " + given + " blocks");
        }
        return blocks;
    }

    private void requireRoot(int root) {
        state.check(() -> comm.collective.requireRoot(call, root));
    }

    /** Returns an array of the same class as another. The count fits in an array. */
    @SuppressWarnings("unchecked")
    private static <A> A newArray(A like, long count) {
        return (A) Array.newInstance(like.getClass().getComponentType(), (int) count);
    }
}
