package mpi;

import io.weft.internal.binding.RankMapping;
import io.weft.mpi.Cartesian;
import io.weft.mpi.Communicator;
import java.util.Arrays;

/** A communicator whose ranks lie on a grid. */
public class Cartcomm extends Intracomm {
    Cartcomm(Communicator communicator) {
        super(communicator);
    }

    /** Returns the grid, and this rank's place on it. */
    public CartParms Get() {
        CartParms parms = new CartParms();
        parms.dims = grid().dimensions();
        parms.periods = grid().periodic();
        parms.coords = grid().coordinates();
        return parms;
    }

    /** Returns the rank at a place. */
    public int Rank(int[] coords) {
        return Session.get(() -> grid().rankAt(coords));
    }

    /** Returns a rank's place. */
    public int[] Coords(int rank) {
        return Session.get(() -> grid().coordinatesOf(rank));
    }

    /** Returns the ranks that lie a distance before and after this one. */
    public ShiftParms Shift(int direction, int disp) {
        Cartesian.Shift shift = Session.get(() -> grid().shift(direction, disp));
        ShiftParms parms = new ShiftParms();
        parms.rank_source = shift.source();
        parms.rank_dest = shift.destination();
        return parms;
    }

    /** Cuts the grid into grids of the dimensions that remain. This is a collective call. */
    public Cartcomm Sub(boolean[] remainDims) {
        return new Cartcomm(Session.get(() -> communicator()
                .sliceGrid(Arrays.copyOf(remainDims, Math.min(remainDims.length, grid().dimensions().length)))));
    }

    /** Returns the rank that this one would have on a grid, or {@link MPI#UNDEFINED}. */
    public int Map(int[] dims, boolean[] periods) {
        return RankMapping.inGrid(communicator(), dims).orElse(MPI.UNDEFINED);
    }

    /** Chooses the dimensions that are 0, as evenly as a grid of {@code nnodes} ranks allows. */
    public static void Dims_create(int nnodes, int[] dims) {
        System.arraycopy(Session.get(() -> Cartesian.balance(nnodes, dims)), 0, dims, 0, dims.length);
    }

    private Cartesian grid() {
        return communicator().cartesian();
    }
}
