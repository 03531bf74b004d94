package mpi;

import io.weft.ErrorClass;
import io.weft.internal.binding.RankMapping;
import io.weft.mpi.DistributedGraph;
import io.weft.mpi.Graph;

/** A communicator whose ranks lie on a graph. */
public final class GraphComm extends Intracomm {
    private final boolean weighted;

    GraphComm(boolean weighted) {
        this.weighted = weighted;
    }

    GraphComm() {
        this(false);
    }

    @Override
    public GraphComm dup() throws MPIException {
        return (GraphComm) super.dup();
    }

    @Override
    public GraphComm iDup() throws MPIException {
        return (GraphComm) super.iDup();
    }

    @Override
    public GraphComm dupWithInfo(Info info) throws MPIException {
        return (GraphComm) super.dupWithInfo(info);
    }

    @Override
    public GraphComm clone() {
        return (GraphComm) super.clone();
    }

    @Override
    Comm blank() {
        return new GraphComm(weighted);
    }

    /** Returns the graph as {@link #createGraph} took it. */
    public GraphParms getDims() throws MPIException {
        return new GraphParms(topology(Graph.class));
    }

    /** Returns a rank's neighbors. */
    public int[] getNeighbors(int rank) throws MPIException {
        return errors.get(() -> topology(Graph.class).neighborsOf(rank));
    }

    /** Returns this rank's edges in a distributed graph. */
    public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
        return new DistGraphNeighbors(topology(DistributedGraph.class), weighted);
    }

    /** Returns the rank that this one would have on a graph, or {@link MPI#UNDEFINED}. */
    public int map(int[] index, int[] edges) throws MPIException {
        return RankMapping.inGraph(communicator(), index.length).orElse(MPI.UNDEFINED);
    }

    private <T> T topology(Class<T> kind) throws MPIException {
        return communicator()
                .topology()
                .filter(kind::isInstance)
                .map(kind::cast)
                .orElseThrow(() -> errors.failure(
                        Session.error(ErrorClass.TOPOLOGY, "the communicator has the other kind of graph")));
    }
}
