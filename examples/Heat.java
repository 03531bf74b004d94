import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Blocks;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import javax.imageio.ImageIO;

/**
 * Heat spreading through a square plate with a cold rim and two heaters, by explicit finite differences.
 *
 * <pre>bin/weft run -np 4 examples/Heat.java [SIZE [STEPS [PICTURE]]]</pre>
 *
 * Each rank owns a band of rows, and keeps a copy of the row above it and the row below it: its halo. Every cell is
 * computed from the same numbers whoever owns it, so the result does not depend on the number of ranks.
 */
public class Heat {
    /** Diffusivity times the time step over the cell's area. The scheme is stable up to 0.25. */
    private static final double RATE = 0.24;

    private static final double HOTTEST = 100;
    private static final int UPWARD = 0;
    private static final int DOWNWARD = 1;
    private static final int REPORTS = 10;

    /** A disc that is held at one temperature. Its place and radius are shares of the plate's side. */
    private record Heater(double x, double y, double radius, double temperature) {}

    private static final List<Heater> HEATERS =
            List.of(new Heater(0.32, 0.36, 0.09, HOTTEST), new Heater(0.70, 0.68, 0.06, 0.8 * HOTTEST));

    private final Communicator world;
    private final int size;
    private final Blocks bands;
    private final int firstRow;
    private final int rows;

    /** The band with its halo, row after row. */
    private double[] current;

    private double[] next;

    Heat(Communicator world, int size) {
        this.world = world;
        this.size = size;
        this.bands = Blocks.even(size, world.size());
        this.firstRow = (int) bands.offset(world.rank());
        this.rows = (int) bands.count(world.rank());
        this.current = new double[(rows + 2) * size];
        this.next = new double[current.length];
        applyHeaters(current);
    }

    public static void main(String[] args) throws IOException {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            int size = args.length > 0 ? Integer.parseInt(args[0]) : 384;
            int steps = args.length > 1 ? Integer.parseInt(args[1]) : 10_000;
            File picture = new File(args.length > 2 ? args[2] : "heat.png");
            if (size < world.size()) {
                throw new IllegalArgumentException(size + " rows are too few for " + world.size() + " ranks");
            }
            Heat heat = new Heat(world, size);
            heat.simulate(steps);
            double[] plate = heat.gatherPlate();
            if (world.rank() == 0) {
                draw(plate, size, picture);
                double mean = Arrays.stream(plate).average().orElseThrow();
                System.out.printf(Locale.ROOT, "mean temperature after %d steps: %.12f%n", steps, mean);
                System.out.println("wrote " + picture);
            }
        }
    }

    private void simulate(int steps) {
        for (int step = 1; step <= steps; step++) {
            exchangeHalo();
            diffuse();
            applyHeaters(next);
            double[] previous = current;
            current = next;
            next = previous;
            if (step % Math.max(1, steps / REPORTS) == 0) {
                double change = world.allReduce(largestChange(), Op.MAX);
                if (world.rank() == 0) {
                    System.out.printf(Locale.ROOT, "step %6d of %d: largest change %.6f%n", step, steps, change);
                }
            }
        }
    }

    private void exchangeHalo() {
        int above = world.rank() > 0 ? world.rank() - 1 : Mpi.PROC_NULL;
        int below = world.rank() < world.size() - 1 ? world.rank() + 1 : Mpi.PROC_NULL;
        Request.awaitAll(
                world.receiveAsync(row(0), above, DOWNWARD),
                world.receiveAsync(row(rows + 1), below, UPWARD),
                world.sendAsync(row(1), above, UPWARD),
                world.sendAsync(row(rows), below, DOWNWARD));
    }

    private Buf row(int index) {
        return Buf.of(current, (long) index * size, size);
    }

    private void diffuse() {
        for (int row = 1; row <= rows; row++) {
            int y = firstRow + row - 1;
            if (y > 0 && y < size - 1) {
                diffuseRow(current, next, row * size + 1, (row + 1) * size - 1);
            }
        }
    }

    private void diffuseRow(double[] from, double[] to, int start, int end) {
        for (int i = start; i < end; i++) {
            double neighbors = from[i - 1] + from[i + 1] + from[i - size] + from[i + size];
            to[i] = from[i] + RATE * (neighbors - 4 * from[i]);
        }
    }

    private void applyHeaters(double[] band) {
        for (Heater heater : HEATERS) {
            for (int row = 1; row <= rows; row++) {
                double dy = (firstRow + row - 1.0) / size - heater.y;
                if (Math.abs(dy) < heater.radius) {
                    double reach = Math.sqrt(heater.radius * heater.radius - dy * dy);
                    int left = (int) Math.round((heater.x - reach) * size);
                    int right = (int) Math.round((heater.x + reach) * size);
                    Arrays.fill(band, row * size + left, row * size + right, heater.temperature);
                }
            }
        }
    }

    private double largestChange() {
        double largest = 0;
        for (int i = size; i < (rows + 1) * size; i++) {
            largest = Math.max(largest, Math.abs(current[i] - next[i]));
        }
        return largest;
    }

    /** Returns the whole plate on rank 0, and nothing on the others. */
    private double[] gatherPlate() {
        long[] cells = new long[world.size()];
        Arrays.setAll(cells, rank -> bands.count(rank) * size);
        double[] plate = new double[world.rank() == 0 ? size * size : 0];
        world.gather(Buf.of(current, size, (long) rows * size), Buf.of(plate), Blocks.of(cells), 0);
        return plate;
    }

    private static void draw(double[] plate, int size, File picture) throws IOException {
        BufferedImage image = new BufferedImage(size, size, BufferedImage.TYPE_INT_RGB);
        for (int i = 0; i < plate.length; i++) {
            // From black through red and yellow to white.
            float glow = (float) (3 * Math.sqrt(plate[i] / HOTTEST));
            Color color = new Color(Math.clamp(glow, 0, 1), Math.clamp(glow - 1, 0, 1), Math.clamp(glow - 2, 0, 1));
            image.setRGB(i % size, i / size, color.getRGB());
        }
        ImageIO.write(image, "png", picture);
    }
}
