import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;

/** The Java half of a job with {@code solver.c}: {@code bin/mpirun -np 2 ./solver : -np 2 examples/Analysis.java}. */
public class Analysis {
    private static final int ANALYSTS = 1;
    private static final int SNAPSHOTS = 4;

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init();
                Communicator analysts = mpi.world().split(ANALYSTS, 0)) {
            Communicator world = mpi.world();
            int solvers = world.size() - analysts.size();
            for (int snapshot = analysts.rank(); snapshot < SNAPSHOTS; snapshot += analysts.size()) {
                DoubleSummaryStatistics rod = new DoubleSummaryStatistics();
                for (int solver = 0; solver < solvers; solver++) {
                    Arrays.stream(world.receiveDoubles(solver, snapshot)).forEach(rod);
                }
                System.out.printf("snapshot %d: %d cells, mean %.2f%n", snapshot, rod.getCount(), rod.getAverage());
            }
        }
    }
}
