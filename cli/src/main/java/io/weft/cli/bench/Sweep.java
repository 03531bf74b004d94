package io.weft.cli.bench;

import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;

/**
 * Runs benchmarks over sizes and numbers of ranks. Rank 0 prints IMB's tables as it goes.
 *
 * @param sizes in bytes
 * @param volume the bytes that the repetitions of one size may have together
 */
public record Sweep(Communicator world, int fewestRanks, List<Integer> sizes, int repetitions, long volume) {
    private static final String RULE = "#" + "-".repeat(64);

    /** The warm-up takes this long for each repetition that is asked for, up to a limit. */
    private static final long WARM_UP_NANOS = 500_000;

    private static final long LONGEST_WARM_UP_NANOS = 2_000_000_000;
    private static final int WARM_UP_REPETITIONS = 100;
    private static final int WARM_UP_BYTES = 64 * 1024;

    /** Is a collective call. Only rank 0 gets all the samples. */
    public List<Sample> run(Benchmark benchmark) {
        List<Sample> samples = new ArrayList<>();
        int most = benchmark.isForPair() ? 2 : world.size();
        for (int count = benchmark.isForPair() ? 2 : Math.min(fewestRanks, most); ; count = Math.min(2 * count, most)) {
            try (Communicator ranks = world.split(world.rank() < count ? 0 : 1, 0)) {
                if (world.rank() < count) {
                    samples.addAll(run(benchmark, ranks));
                }
            }
            world.barrier();
            if (count == most) {
                return samples;
            }
        }
    }

    private List<Sample> run(Benchmark benchmark, Communicator ranks) {
        print("\n" + RULE + "\n# Benchmarking " + benchmark + "\n# #processes = " + ranks.size());
        int waiting = world.size() - ranks.size();
        if (waiting > 0) {
            print("# ( " + waiting + " additional process" + (waiting == 1 ? "" : "es") + " waiting in MPI_Barrier)");
        }
        print(RULE);
        List<Integer> own = benchmark == Benchmark.BARRIER
                ? List.of(0)
                : sizes.stream()
                        .filter(bytes -> !benchmark.reduces() || bytes % Float.BYTES == 0)
                        .toList();
        warmUp(benchmark, ranks, own);
        long room = ranks.allReduce(Math.min(Runtime.getRuntime().maxMemory() / 4, Integer.MAX_VALUE - 8), Op.MIN);
        List<Sample> samples = new ArrayList<>();
        for (int bytes : own) {
            if ((long) bytes * (benchmark.hasBlocks() ? ranks.size() : 1) > room) {
                print("# from " + bytes + " bytes on, the buffers do not fit the heap");
                break;
            }
            Sample sample = measure(benchmark, ranks, bytes, Math.clamp(volume / Math.max(1, bytes), 1, repetitions));
            if (samples.isEmpty()) {
                printRow(sample.cells().keySet());
            }
            printRow(sample.cells().values());
            samples.add(sample);
        }
        return samples;
    }

    /** Runs the benchmark untimed, so that the JIT compiles it. */
    private void warmUp(Benchmark benchmark, Communicator ranks, List<Integer> sizes) {
        long limit = Math.min(repetitions * WARM_UP_NANOS, LONGEST_WARM_UP_NANOS);
        for (long start = System.nanoTime(); ranks.allReduce(System.nanoTime() - start, Op.MAX) < limit; ) {
            for (int bytes : sizes) {
                var _ = measure(
                        benchmark,
                        ranks,
                        Math.min(bytes, WARM_UP_BYTES / ranks.size() & -Float.BYTES),
                        WARM_UP_REPETITIONS);
            }
        }
    }

    private static Sample measure(Benchmark benchmark, Communicator ranks, int bytes, int count) {
        IntConsumer repetition = benchmark.prepare(ranks, bytes);
        repetition.accept(0);
        ranks.barrier();
        long start = System.nanoTime();
        for (int round = 0; round < count; round++) {
            repetition.accept(round);
        }
        double time = (System.nanoTime() - start) / 1e3 / count / (benchmark == Benchmark.PING_PONG ? 2 : 1);
        return new Sample(
                benchmark,
                ranks.size(),
                bytes,
                count,
                ranks.allReduce(time, Op.MIN),
                ranks.allReduce(time, Op.MAX),
                ranks.allReduce(time, Op.SUM) / ranks.size());
    }

    private void printRow(Collection<String> cells) {
        print(cells.stream().map(cell -> "%13s".formatted(cell)).collect(Collectors.joining()));
    }

    private void print(String line) {
        if (world.rank() == 0) {
            System.out.println(line);
        }
    }
}
