import io.weft.mpi.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;

/** Sorts a file of integers, one a line: {@code bin/weft run -np 4 examples/SampleSort.java FILE}. */
class SampleSort {
    public static void main(String[] args) throws Exception {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            Stream<String> lines = world.rank() == 0 ? Files.readAllLines(Path.of(args[0])).stream() : Stream.of();
            long[] keys = world.scatterArrays(lines.mapToLong(Long::parseLong).toArray(), 0);

            // Every 64th key is a cut, and the ranks share the intervals between the cuts evenly.
            IntStream samples = IntStream.iterate(0, i -> i < keys.length, i -> i + 64);
            long[] cuts = world.allGatherArrays(samples.mapToLong(i -> keys[i]).toArray());
            Arrays.sort(cuts);
            Blocks shares = Blocks.even(cuts.length + 1, world.size());
            var own = world.redistribute(keys, i -> shares.ownerOf(Math.abs(Arrays.binarySearch(cuts, keys[i]) + 1)));
            Arrays.sort(own);
            Arrays.stream(world.gatherArrays(own, 0)).forEach(IO::println);
        }
    }
}
