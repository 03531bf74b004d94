package io.weft.c;

import io.weft.memory.Buf;
import io.weft.mpi.CollectiveOperations;
import io.weft.mpi.Communicator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The last arguments of a collective, which say whether it blocks, starts or is prepared. */
record CollectiveMode(Comm comm, @Nullable Cell request, boolean persistent) {
    static CollectiveMode of(long comm) {
        return new CollectiveMode(Comm.of(comm), null, false);
    }

    static CollectiveMode of(long comm, long request) {
        return new CollectiveMode(Comm.of(comm), Cell.ofLongs(C.checked(request)), false);
    }

    static CollectiveMode of(long comm, long info, long request) {
        return new CollectiveMode(Comm.of(comm), Cell.ofLongs(C.checked(request)), true);
    }

    void run(Consumer<CollectiveOperations> collective) {
        Communicator ranks = comm.communicator();
        if (request == null) {
            collective.accept(ranks);
        } else {
            request.set(new RequestHandle(persistent ? ranks.prepare(collective) : ranks.async(collective), comm)
                    .using(comm)
                    .retain());
        }
    }

    /** Returns the number of ranks that give a block, or get one. */
    int peers() {
        return comm.communicator().remoteSize();
    }

    boolean isRoot(int root) {
        Communicator ranks = comm.communicator();
        return root == (ranks.isInter() ? Abi.ROOT : ranks.rank());
    }

    /** Views what a rank gives to a root or gets from it. The root's own group has nothing if there are two. */
    Buf own(Region block, int root) {
        return root < 0 ? Buf.EMPTY : block.buf();
    }
}
