package mpi;

import io.weft.job.Rank;
import io.weft.mpi.Communicator;
import io.weft.mpi.Graph;

/** A communicator whose ranks lie on a graph. */
public class Graphcomm extends Intracomm {
    Graphcomm(Communicator communicator) {
        super(communicator);
    }

    /** Returns the graph as {@link #Create_graph} took it. */
    public GraphParms Get() {
        GraphParms parms = new GraphParms();
        parms.index = graph().ends();
        parms.edges = graph().edges();
        return parms;
    }

    /** Returns a rank's neighbours. */
    public int[] Neighbours(int rank) {
        return Session.get(() -> graph().neighboursOf(rank));
    }

    /** Returns the rank that this one would have on a graph, or {@link MPI#UNDEFINED}. */
    public int Map(int[] index, int[] edges) {
        return Rank() < index.length ? Rank() : MPI.UNDEFINED;
    }

    private Graph graph() {
        return (Graph) communicator().topology().orElseThrow();
    }
}
