import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Blocks;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * Sorts the rows of a CSV file into clusters by some columns of numbers, and prints each cluster's size and centre.
 * Rank 0 reads the file with {@code CsvColumns.java}, so those columns must fit in that rank's heap.
 *
 * <pre>bin/weft run -np 4 -cp 'examples/lib/*' examples/KMeans.java flowers.csv 3 length width</pre>
 *
 * <p>It uses Apache Commons CSV. In a checkout, {@code ./build -DskipTests package} fills {@code examples/lib}.
 */
public class KMeans {
    private static final int MOST_ROUNDS = 1000;

    public static void main(String[] arguments) {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            double[] all = {};
            double[] centres = {};
            int width = arguments.length - 2;
            if (world.rank() == 0) {
                try {
                    if (width < 1 || !arguments[1].matches("[1-9]\\d{0,5}")) {
                        throw new IllegalArgumentException(
                                "give a file, a number of clusters from 1 to 999999, and the names of columns");
                    }
                    all = CsvColumns.read(arguments[0], List.of(arguments).subList(2, arguments.length));
                    centres = firstCentres(all, width, Integer.parseInt(arguments[1]));
                } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
                    System.err.println("KMeans: " + e);
                    world.abort(2);
                }
            }
            centres = world.broadcastObject(centres, 0);
            int rows = world.broadcast(all.length / width, 0);
            Blocks shares = Blocks.even(rows, world.size()).times(width);
            double[] points = new double[(int) shares.count(world.rank())];
            world.scatter(Buf.of(all), shares, Buf.of(points), 0);

            long[] sizes = cluster(world, points, centres, width);
            for (int c = 0; world.rank() == 0 && c < sizes.length; c++) {
                System.out.println(sizes[c] + " rows around "
                        + Arrays.stream(centres, c * width, (c + 1) * width)
                                .mapToObj(value -> String.format(Locale.ROOT, "%.6g", value))
                                .collect(Collectors.joining(", ")));
            }
        }
    }

    /** Moves the centres until no point changes its cluster, and returns the clusters' sizes. */
    private static long[] cluster(Communicator world, double[] points, double[] centres, int width) {
        int[] labels = new int[points.length / width];
        Arrays.fill(labels, -1);
        long[] sizes = new long[centres.length / width];
        boolean moved = true;
        for (int round = 0; moved && round < MOST_ROUNDS; round++) {
            double[] sums = new double[centres.length];
            Arrays.fill(sizes, 0);
            moved = false;
            for (int row = 0; row < labels.length; row++) {
                int nearest = nearest(points, row, centres, sizes.length, width);
                moved |= labels[row] != nearest;
                labels[row] = nearest;
                sizes[nearest]++;
                for (int j = 0; j < width; j++) {
                    sums[nearest * width + j] += points[row * width + j];
                }
            }
            world.allReduce(sums, Op.SUM);
            world.allReduce(sizes, Op.SUM);
            moved = world.allReduce(moved, Op.OR);
            Arrays.setAll(centres, i -> sizes[i / width] == 0 ? centres[i] : sums[i] / (double) sizes[i / width]);
        }
        return sizes;
    }

    /** Takes the first row, and then each time the row that is farthest from those taken. */
    private static double[] firstCentres(double[] points, int width, int clusters) {
        int rows = points.length / width;
        if (rows < clusters) {
            throw new IllegalArgumentException("cannot make " + clusters + " clusters of " + rows + " rows");
        }
        double[] centres = new double[clusters * width];
        double[] gaps = new double[rows];
        Arrays.fill(gaps, Double.POSITIVE_INFINITY);
        for (int c = 0, farthest = 0; c < clusters; c++) {
            System.arraycopy(points, farthest * width, centres, c * width, width);
            farthest = 0;
            for (int row = 0; row < rows; row++) {
                gaps[row] = Math.min(gaps[row], distance(points, row, centres, c, width));
                farthest = gaps[row] > gaps[farthest] ? row : farthest;
            }
        }
        return centres;
    }

    private static int nearest(double[] points, int row, double[] centres, int clusters, int width) {
        int nearest = 0;
        double least = Double.POSITIVE_INFINITY;
        for (int c = 0; c < clusters; c++) {
            double distance = distance(points, row, centres, c, width);
            if (distance < least) {
                least = distance;
                nearest = c;
            }
        }
        return nearest;
    }

    private static double distance(double[] points, int row, double[] centres, int centre, int width) {
        double squares = 0;
        for (int j = 0; j < width; j++) {
            double gap = points[row * width + j] - centres[centre * width + j];
            squares += gap * gap;
        }
        return squares;
    }
}
