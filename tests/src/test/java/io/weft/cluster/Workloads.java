package io.weft.cluster;

import io.weft.job.JoinProcessesTest;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.ResultRequest;
import io.weft.mpi.window.Target;
import io.weft.mpi.window.Window;
import io.weft.shmem.Shmem;
import io.weft.shmem.SymmetricLongs;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Programs that check their own results. Rank 0 prints a line for each that all ranks have passed. */
public final class Workloads {
    private static final int LONG_VECTOR = 100_000;

    private Workloads() {}

    public static void main(String[] names) {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            for (String name : names) {
                switch (name) {
                    case "split" -> splitReduceAndExchange(world);
                    case "idup" -> overlappingDuplicates(world);
                    case "ordered" -> longOrderedReduction(world);
                    case "remote" -> remoteMemory(world);
                    case "hosts" -> print(world, world.allGatherObjects(Mpi.hostName() + "/" + mpi.programNumber()));
                    case "deadlock" -> world.receive(new int[1], Mpi.ANY_SOURCE, 0);
                    case "survive" -> {
                        world.barrier();
                        if (world.rank() == 0) {
                            mpi.crash();
                        }
                        JoinProcessesTest.survive(world);
                        return;
                    }
                    default -> failWhileTheOthersWait(world);
                }
                world.barrier();
                print(world, name + " passed on " + world.size());
            }
        }
    }

    private static void print(Communicator world, Object line) {
        if (world.rank() == 0) {
            System.out.println(line);
        }
    }

    private static void require(boolean right, String what) {
        if (!right) {
            throw new AssertionError(what + " is wrong");
        }
    }

    private static void splitReduceAndExchange(Communicator world) {
        int size = world.size();
        int me = world.rank();
        try (Communicator third = world.split(me % 3, -me)) {
            require(third.rank() == (size - 1 - me) / 3, "the rank after the split");
            require(
                    third.allReduce(me, Op.SUM)
                            == IntStream.range(0, size)
                                    .filter(rank -> rank % 3 == me % 3)
                                    .sum(),
                    "the sum of a part");
        }
        require(world.allReduce(me, Op.SUM) == size * (size - 1) / 2, "the sum");
        int[] blocks = IntStream.range(0, size).map(to -> me * size + to).toArray();
        world.allToAll(Buf.of(blocks));
        require(IntStream.range(0, size).allMatch(from -> blocks[from] == from * size + me), "the exchange");
    }

    /** Each of some ranks in turn is left out of a communicator that the others duplicate while the world is duplicated. */
    private static void overlappingDuplicates(Communicator world) {
        List<ResultRequest<Communicator>> requests = new ArrayList<>();
        List<Integer> sizes = new ArrayList<>();
        for (int outsider : new int[] {0, world.size() / 2, world.size() - 1}) {
            Communicator part = world.split(world.rank() == outsider ? 1 : 0, 0);
            for (Communicator parent : world.rank() % 2 == 0 ? List.of(part, world) : List.of(world, part)) {
                requests.add(parent.duplicateAsync());
                sizes.add(parent.size());
            }
        }
        List<Communicator> copies = requests.stream().map(ResultRequest::result).toList();
        int[][] counts =
                IntStream.range(0, copies.size()).mapToObj(_ -> new int[] {1}).toArray(int[][]::new);
        IntStream.range(0, copies.size())
                .mapToObj(i -> copies.get(i).async(all -> all.allReduce(Buf.of(counts[i]), Op.SUM)))
                .toList()
                .forEach(request -> request.await());
        require(
                IntStream.range(0, copies.size()).allMatch(i -> counts[i][0] == sizes.get(i)),
                "the size of a duplicate");
    }

    /** Each long is a map {@code x -> a x + b} of ints. Composing them is associative and does not commute. */
    private static long compose(long first, long second) {
        int a = (int) (first >> 32) * (int) (second >> 32);
        int b = (int) first * (int) (second >> 32) + (int) second;
        return (long) a << 32 | Integer.toUnsignedLong(b);
    }

    private static long operand(int rank, int index) {
        return (2L * rank + 3) << 32 | (long) rank * index % 1000;
    }

    private static void longOrderedReduction(Communicator world) {
        long[] data = IntStream.range(0, LONG_VECTOR)
                .mapToLong(i -> operand(world.rank(), i))
                .toArray();
        int root = world.size() / 2;
        world.reduce(Buf.of(data), Op.ofLongs(Workloads::compose), root);
        for (int i = 0; i < LONG_VECTOR && world.rank() == root; i++) {
            int index = i;
            LongStream operands = IntStream.range(0, world.size()).mapToLong(rank -> operand(rank, index));
            require(data[i] == operands.reduce(Workloads::compose).orElseThrow(), "element " + i);
        }
    }

    private static void remoteMemory(Communicator world) {
        int next = (world.rank() + 1) % world.size();
        Shmem shmem = Shmem.init(world);
        SymmetricLongs words = shmem.allocateLongs(2);
        words.add(0, 1, 0);
        words.put(1, world.rank(), next);
        shmem.barrier();
        require(words.get(0, 0) == world.size() && words.get(1, next) == world.rank(), "the symmetric array");
        shmem.close();

        long[] exposed = {-1};
        Window window = Window.create(world, Buf.of(exposed));
        window.fence();
        window.put(Buf.of(new long[] {next}), Target.at(next, 0));
        window.fence();
        require(exposed[0] == world.rank(), "the window");
        window.close();
    }

    private static void failWhileTheOthersWait(Communicator world) {
        world.barrier();
        if (world.rank() == world.size() - 1) {
            throw new IllegalStateException("on purpose");
        }
        world.receive(Buf.EMPTY, Mpi.ANY_SOURCE, 0);
    }
}
