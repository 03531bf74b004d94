import io.weft.memory.Buf;
import io.weft.memory.Cuda;
import io.weft.memory.Datatype;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import io.weft.mpi.Blocks;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Packing;
import io.weft.mpi.Request;

/**
 * Counts the random walks on a square grid that end where they began, with the grid in the memory of GPUs. The grid wraps around.
 *
 * <pre>bin/weft run -np 4 examples/DeviceHalo.java [SIZE [STEPS]]</pre>
 *
 * Each rank owns a band of columns, with a halo around it. In a step each cell becomes the sum of its four neighbors. Weft's own kernels
 * add the shifted grids here. A program with kernels of its own passes them the address of its device memory, and waits for their stream
 * before it exchanges the halo.
 */
public class DeviceHalo {
    private static final int LEFTWARD = 0;
    private static final int RIGHTWARD = 1;

    /** There are 4 to the power of this many walks, which a long can still count. */
    private static final int MOST_STEPS = 31;

    private final Communicator world;
    private final int rows;

    /** The length of a row, with its two cells of the halo. */
    private final int width;

    private final Datatype column;
    private Buf current;
    private Buf next;

    DeviceHalo(Communicator world, Cuda cuda, int size) {
        this.world = world;
        this.rows = size;
        this.width = (int) Blocks.even(size, world.size()).count(world.rank()) + 2;
        this.column = Datatype.of(ElementType.LONG).vector(rows, 1, width);
        int device = world.rank() % cuda.deviceCount();
        long bytes = (rows + 2L) * width * Long.BYTES;
        this.current = Buf.of(cuda.allocate(device, bytes)).as(ElementType.LONG);
        this.next = Buf.of(cuda.allocate(device, bytes)).as(ElementType.LONG);
    }

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init();
                Cuda cuda = Cuda.open()) {
            Communicator world = mpi.world();
            int size = args.length > 0 ? Integer.parseInt(args[0]) : 256;
            int steps = args.length > 1 ? Integer.parseInt(args[1]) : 30;
            if (size < world.size() || steps > MOST_STEPS) {
                throw new IllegalArgumentException(
                        "it needs a column for each rank, and at most " + MOST_STEPS + " steps");
            }
            long walks = new DeviceHalo(world, cuda, size).countWalks(steps);
            if (world.rank() == 0) {
                System.out.println(walks + " of the walks of " + steps + " steps end where they began");
            }
        }
    }

    /** The walks begin in the first cell of rank 0. Returns the count in this rank's first cell. */
    private long countWalks(int steps) {
        long[] count = {world.rank() == 0 ? 1 : 0};
        Packing.pack(Buf.of(count), current.slice(width + 1, 1));
        for (int step = 0; step < steps; step++) {
            exchangeHalo();
            addNeighbors();
        }
        Packing.pack(current.slice(width + 1, 1), Buf.of(count));
        return count[0];
    }

    private void exchangeHalo() {
        int left = Math.floorMod(world.rank() - 1, world.size());
        int right = (world.rank() + 1) % world.size();
        Request.awaitAll(
                world.receiveAsync(column(0), left, RIGHTWARD),
                world.receiveAsync(column(width - 1), right, LEFTWARD),
                world.sendAsync(column(1), left, LEFTWARD),
                world.sendAsync(column(width - 2), right, RIGHTWARD));
        Packing.pack(row(rows), row(0));
        Packing.pack(row(1), row(rows + 1));
    }

    private Buf column(int index) {
        return current.as(column, 1, ((long) width + index) * Long.BYTES);
    }

    private Buf row(int index) {
        return current.slice((long) index * width, width);
    }

    private void addNeighbors() {
        long cells = (long) rows * width;
        Buf sums = next.slice(width, cells);
        Packing.pack(current.slice(0, cells), sums);
        for (long first : new long[] {width - 1, width + 1, 2L * width}) {
            Packing.reduce(current.slice(first, cells), sums, Op.SUM);
        }
        Buf previous = current;
        current = next;
        next = previous;
    }
}
