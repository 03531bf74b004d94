package mpi;

import io.weft.WeftException;
import io.weft.mpi.Communicator;
import org.jspecify.annotations.Nullable;

/** A communicator. The methods have the meaning of the MPI functions of the same names. */
public class Comm extends CommCollectives implements Cloneable {
    Comm() {}

    /** Makes a communicator of the same ranks. This is a collective call. */
    public Comm dup() throws MPIException {
        return duplicate();
    }

    /** Is {@link #dup}, with an unchecked exception. */
    @Override
    public Comm clone() {
        try {
            return dup();
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    /** Tells whether this communicator joins two groups. */
    public final boolean isInter() throws MPIException {
        return !(this instanceof Intracomm);
    }

    final Intracomm duplicate() throws MPIException {
        try {
            return child(communicator().duplicate());
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    final Intracomm child(@Nullable Communicator made) throws MPIException {
        Intracomm child = new Intracomm();
        child.attach(made);
        child.setErrhandler(getErrhandler());
        return child;
    }
}
