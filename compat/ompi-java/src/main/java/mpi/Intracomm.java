package mpi;

import static mpi.Buffers.typed;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Buf;
import io.weft.mpi.Communicator;
import org.jspecify.annotations.Nullable;

/** A communicator within one group of ranks. */
public class Intracomm extends Comm {
    Intracomm() {}

    @Override
    public Intracomm dup() throws MPIException {
        return duplicate();
    }

    @Override
    public Intracomm clone() {
        return (Intracomm) super.clone();
    }

    /** Makes one communicator per colour, ordered by key. With {@link MPI#UNDEFINED} the result is null. */
    public final Intracomm split(int colour, int key) throws MPIException {
        Communicator ranks = communicator();
        try {
            if (colour < 0 && colour != MPI.UNDEFINED) {
                throw Session.error(ErrorClass.ARGUMENT, "split with colour " + colour + ", which is negative");
            }
            Intracomm part = child(ranks.split(colour, key));
            if (colour == MPI.UNDEFINED) {
                part.free();
            }
            return part;
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Gives each rank the combination of the items of the ranks up to itself. */
    public void scan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        Communicator ranks = communicator();
        try {
            Buf data = typed("scan", sendbuf, count, type);
            ranks.scan(data, typed("scan", recvbuf, count, type), Op.resolve(op, type));
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Gives each rank the combination of the items of the ranks up to itself, in place. */
    public void scan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        Communicator ranks = communicator();
        try {
            ranks.scan(typed("scan", buf, count, type), Op.resolve(op, type));
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Gives each rank the combination of the items of the ranks before it. */
    public void exScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        Communicator ranks = communicator();
        try {
            Buf data = typed("exScan", sendbuf, count, type);
            ranks.exclusiveScan(data, typed("exScan", recvbuf, count, type), Op.resolve(op, type));
        } catch (WeftException e) {
            throw failure(e);
        }
    }

    /** Gives each rank the combination of the items of the ranks before it, in place. */
    public void exScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        Communicator ranks = communicator();
        try {
            ranks.exclusiveScan(typed("exScan", buf, count, type), Op.resolve(op, type));
        } catch (WeftException e) {
            throw failure(e);
        }
    }
}
