package io.weft.shmem;

import io.weft.ErrorClass;
import io.weft.internal.buffer.Span;
import io.weft.internal.buffer.TypeMatching;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Blocks;
import io.weft.mpi.Communicator;
import io.weft.mpi.Group;
import io.weft.mpi.Mpi;
import io.weft.mpi.Packing;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * A set of PEs, numbered from 0. All of them must make each of its collective calls, in the same order. The buffers of a collective
 * need not be symmetric. A collective does not complete earlier puts.
 */
public final class Team implements AutoCloseable {
    final Shmem shmem;
    final PeGroup peers;
    final Set<Context> contexts = ConcurrentHashMap.newKeySet();
    private final Communicator ranks;

    /** The members' numbers in the world. */
    private final int[] members;

    /** The two teams that a PE is in when its team is laid out row by row. */
    public record Grid(Team row, Team column) {}

    Team(Shmem shmem, PeGroup peers, Communicator ranks, int[] members) {
        this.shmem = shmem;
        this.peers = peers;
        this.ranks = ranks;
        this.members = members;
    }

    /** Returns this PE's number in the team. */
    public int pe() {
        return ranks.rank();
    }

    /** Returns the number of PEs. */
    public int size() {
        return members.length;
    }

    /** Returns the number that a PE of this team has in another, unless it is not in both. */
    public OptionalInt translate(int pe, Team other) {
        if (has(pe) && other.equals(shmem.world())) {
            return OptionalInt.of(members[pe]);
        }
        return has(pe)
                ? IntStream.range(0, other.size())
                        .filter(i -> other.members[i] == members[pe])
                        .findFirst()
                : OptionalInt.empty();
    }

    /** Makes a context that numbers PEs as this team does. It ends with the team at the latest. */
    public Context newContext() {
        if (!shmem.teams.contains(this)) {
            throw peers.error(ErrorClass.STATE, "newContext on a team that is closed");
        }
        Context context = new Context(this);
        contexts.add(context);
        return context;
    }

    /** Makes the team of the PEs {@code start + i * stride}, in that order, for those that are in it. This is a collective call. */
    public Optional<Team> splitStrided(int start, int stride, int size) {
        String call = "split off " + size + " PEs from " + start + " on with a stride of " + stride;
        peers.agree(ranks, call);
        return splitOff(strided(call, start, stride, size), ranks::create);
    }

    /** Like {@link #splitStrided}, but only the PEs of the new team call it, as those of an active set do in C. */
    public Team subset(int start, int stride, int size) {
        String call = "form a set of " + size + " PEs from " + start + " on with a stride of " + stride;
        int[] chosen = strided(call, start, stride, size);
        if (Arrays.stream(chosen).noneMatch(pe -> pe == pe())) {
            throw peers.error(ErrorClass.RANK, "cannot " + call + ": this PE is not in it");
        }
        int tag = Arrays.hashCode(chosen) & Short.MAX_VALUE;
        return splitOff(chosen, group -> ranks.createAmong(group, tag)).orElseThrow();
    }

    private int[] strided(String call, int start, int stride, int size) {
        if (size < 1 || !has(start) || !has(start + (size - 1L) * stride) || (stride == 0 && size > 1)) {
            throw peers.error(ErrorClass.ARGUMENT, "cannot " + call + " from a team of " + size());
        }
        return IntStream.range(0, size).map(i -> start + i * stride).toArray();
    }

    /** Lays the team out in rows of a width, of which the last may be shorter. This is a collective call. */
    public Grid splitGrid(int width) {
        String call = "split into rows of " + width;
        peers.agree(ranks, call);
        if (width < 1) {
            throw peers.error(ErrorClass.ARGUMENT, "cannot " + call);
        }
        return new Grid(splitAll(pe -> pe / width == pe() / width), splitAll(pe -> pe % width == pe() % width));
    }

    /** Makes the teams whose PEs can {@linkplain SymmetricArray#segment(int) map} each other's arrays. This is a collective call. */
    public Team splitShared() {
        // The hash only keeps a PE from connecting to those of other hosts.
        int[] hosts = gather(Mpi.hostName().hashCode());
        int first = IntStream.range(0, size())
                .filter(pe -> hosts[pe] == hosts[pe()] && shmem.heap.isNear(members[pe]))
                .findFirst()
                .orElseThrow();
        int[] firsts = gather(first);
        return splitAll(pe -> firsts[pe] == first);
    }

    private int[] gather(int value) {
        int[] all = new int[size()];
        ranks.allGather(Buf.of(new int[] {value}), Buf.of(all));
        return all;
    }

    private Team splitAll(IntPredicate together) {
        return splitOff(IntStream.range(0, size()).filter(together).toArray(), ranks::create)
                .orElseThrow();
    }

    private Optional<Team> splitOff(int[] chosen, Function<Group, Optional<Communicator>> creator) {
        return creator.apply(ranks.group().include(chosen)).map(made -> {
            Team team = new Team(
                    shmem,
                    peers,
                    made,
                    Arrays.stream(chosen).map(pe -> members[pe]).toArray());
            shmem.teams.add(team);
            return team;
        });
    }

    /** Waits until all PEs of the team have called it. */
    public void sync() {
        ranks.barrier();
    }

    /** Completes the accesses of the default context, and then calls {@link #sync}. */
    public void barrier() {
        shmem.quiet();
        sync();
    }

    /** Copies the root's data to the result of every PE, its own too. The two may be the same buffer. */
    public void broadcast(Buf data, Buf result, int root) {
        Buf filled = result.slice(0, itemsOf("broadcast", data, result));
        if (worldPe("broadcast", root) == members[pe()]) {
            Packing.pack(data, filled);
        }
        ranks.broadcast(filled, root);
    }

    /** Copies the root's buffer to that of every other PE. */
    public void broadcast(Buf buffer, int root) {
        int _ = worldPe("broadcast", root);
        ranks.broadcast(buffer, root);
    }

    /** Joins data of any length from each PE in their order, and returns the number of the result's items that they fill. */
    public long collect(Buf data, Buf result) {
        long[] counts = new long[size()];
        ranks.allGather(Buf.of(new long[] {itemsOf("collect", data, result)}), Buf.of(counts));
        Blocks blocks = Blocks.of(counts);
        ranks.allGather(data, result, blocks);
        return blocks.extent();
    }

    private long itemsOf(String call, Buf data, Buf result) {
        long itemBytes = Math.max(1, result.datatype().byteSize());
        if (data.byteSize() % itemBytes != 0) {
            throw peers.error(
                    ErrorClass.TYPE, call + " of " + data + ", which fill no whole number of the items of " + result);
        }
        if (!TypeMatching.match(data, result, data.byteSize())) {
            throw peers.error(ErrorClass.TYPE, call + " of " + data + " into " + result + ": the types differ");
        }
        return data.byteSize() / itemBytes;
    }

    /** Joins data of the same length from each PE in their order: OpenSHMEM's fcollect. */
    public void allGather(Buf data, Buf result) {
        ranks.allGather(data, result);
    }

    /**
     * Sends the i-th of equal blocks to PE i, whose result has the blocks in the order of their senders. For strides, give
     * the buffers a {@linkplain io.weft.memory.Datatype#resized resized} element type.
     */
    public void allToAll(Buf data, Buf result) {
        ranks.allToAll(data, result);
    }

    /** Combines the data of all PEs, element by element. The two may be the same buffer. */
    public void allReduce(Buf data, Buf result, Op op) {
        ranks.allReduce(data, result, op);
    }

    /** Like {@link #allReduce(Buf, Buf, Op)} in place. */
    public void allReduce(Buf buffer, Op op) {
        ranks.allReduce(buffer, op);
    }

    /** Combines a value of each PE. */
    public int allReduce(int value, Op op) {
        return ranks.allReduce(value, op);
    }

    /** Combines a value of each PE. */
    public long allReduce(long value, Op op) {
        return ranks.allReduce(value, op);
    }

    /** Combines a value of each PE. */
    public double allReduce(double value, Op op) {
        return ranks.allReduce(value, op);
    }

    /** Gives each PE the sum of its own data and that of the PEs before it. */
    public void sumScan(Buf data, Buf result) {
        scan(data, result, Op.SUM);
    }

    /** Like {@link #sumScan} with any operation. */
    public void scan(Buf data, Buf result, Op op) {
        ranks.scan(data, result, op);
    }

    /** Gives each PE the sum of the data of the PEs before it, which for the first is zero. */
    public void exclusiveSumScan(Buf data, Buf result) {
        exclusiveScan(data, result, Op.SUM);
    }

    /** Like {@link #exclusiveSumScan} with any operation. */
    public void exclusiveScan(Buf data, Buf result, Op op) {
        ranks.exclusiveScan(data, result, op);
        if (pe() == 0) {
            Span.allocate(data.byteSize()).copyTo(0, Span.of(result), 0, data.byteSize());
        }
    }

    /** Ends the team and its contexts. The world lives as long as its {@link Shmem}. */
    @Override
    public void close() {
        if (equals(shmem.world())) {
            throw peers.error(ErrorClass.STATE, "the world team cannot be closed");
        }
        end();
    }

    void end() {
        shmem.teams.remove(this);
        contexts.forEach(Context::end);
        ranks.close();
    }

    boolean has(long pe) {
        return pe >= 0 && pe < members.length;
    }

    int worldPe(String call, int pe) {
        if (!has(pe)) {
            throw peers.error(
                    ErrorClass.RANK, call + " names PE " + pe + ", but the team has PEs 0 to " + (size() - 1));
        }
        return members[pe];
    }
}
