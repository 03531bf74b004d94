import io.weft.mpi.*;
import java.util.stream.*;

/**
 * Prints the product of a sparse matrix and a vector: {@code bin/weft run -np 4 examples/SparseProduct.java N}.
 *
 * <p>Entry k of the matrix is k mod 5, and lies in row k / 4 and column k * k mod N. Element i of the vector is i / 2. Each rank holds
 * a block of the rows and of the vector, and fetches only the elements that its rows need.
 */
class SparseProduct {
    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            Blocks rows = Blocks.even(Long.parseLong(args[0]), world.size());
            double[] x = rows.indices(world.rank()).mapToDouble(i -> i / 2.0).toArray();
            long[] entries = rows.times(4).indices(world.rank()).toArray();
            LongStream columns = LongStream.of(entries).map(k -> k * k % rows.extent());
            double[] needed = world.gatherByIndex(x, rows, columns.toArray());
            double[] y = new double[x.length];
            IntStream.range(0, entries.length).forEach(k -> y[k / 4] += entries[k] % 5 * needed[k]);
            DoubleStream.of(world.gatherArrays(y, 0)).forEach(IO::println);
        }
    }
}
