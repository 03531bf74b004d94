package mpi;

import io.weft.internal.binding.RankMapping;
import io.weft.mpi.Cartesian;
import java.util.Arrays;

/** A communicator whose ranks lie on a grid. */
public final class CartComm extends Intracomm {
    CartComm() {}

    @Override
    public CartComm dup() throws MPIException {
        return (CartComm) super.dup();
    }

    @Override
    public CartComm iDup() throws MPIException {
        return (CartComm) super.iDup();
    }

    @Override
    public CartComm dupWithInfo(Info info) throws MPIException {
        return (CartComm) super.dupWithInfo(info);
    }

    @Override
    public CartComm clone() {
        return (CartComm) super.clone();
    }

    @Override
    Comm blank() {
        return new CartComm();
    }

    /** Returns the grid, and this rank's place on it. */
    public CartParms getTopo() throws MPIException {
        Cartesian grid = grid();
        return new CartParms(grid.dimensions(), grid.periodic(), grid.coordinates());
    }

    /** Returns the rank at a place. Coordinates beyond the grid's dimensions are ignored. */
    public int getRank(int[] coords) throws MPIException {
        return errors.get(
                () -> grid().rankAt(Arrays.copyOf(coords, Math.min(coords.length, grid().dimensions().length))));
    }

    /** Returns a rank's place. */
    public int[] getCoords(int rank) throws MPIException {
        return errors.get(() -> grid().coordinatesOf(rank));
    }

    /** Returns the ranks that lie a distance before and after this one. */
    public ShiftParms shift(int direction, int disp) throws MPIException {
        Cartesian.Shift shift = errors.get(() -> grid().shift(direction, disp));
        return new ShiftParms(Status.rank(shift.source()), Status.rank(shift.destination()));
    }

    /** Cuts the grid into grids of the dimensions that remain. This is a collective call. */
    public CartComm sub(boolean[] remainDims) throws MPIException {
        return child(
                new CartComm(),
                errors.get(() -> communicator()
                        .sliceGrid(Arrays.copyOf(
                                remainDims,
                                Math.min(
                                        remainDims.length,
                                        communicator().cartesian().dimensions().length)))));
    }

    /** Returns the rank that this one would have on a grid, or {@link MPI#UNDEFINED}. */
    public int map(int[] dims, boolean[] periods) throws MPIException {
        return RankMapping.inGrid(communicator(), dims).orElse(MPI.UNDEFINED);
    }

    /** Replaces the zeros among the dimensions so that the grid has {@code nnodes} ranks, and is as even as it can be. */
    public static void createDims(int nnodes, int[] dims) throws MPIException {
        System.arraycopy(Session.get(() -> Cartesian.balance(nnodes, dims)), 0, dims, 0, dims.length);
    }

    private Cartesian grid() throws MPIException {
        return errors.get(() -> communicator().cartesian());
    }
}
