package mpi;

import io.weft.internal.binding.GraphLists;
import io.weft.internal.binding.RankMapping;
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
        parms.index = GraphLists.ends(graph());
        parms.edges = GraphLists.edges(graph());
        return parms;
    }

    /** Returns a rank's neighbors. */
    public int[] Neighbours(int rank) {
        return Session.get(() -> graph().neighborsOf(rank));
    }

    /** Returns the rank that this one would have on a graph, or {@link MPI#UNDEFINED}. */
    public int Map(int[] index, int[] edges) {
        return RankMapping.inGraph(communicator(), index.length).orElse(MPI.UNDEFINED);
    }

    private Graph graph() {
        return (Graph) communicator().topology().orElseThrow();
    }
}
