package mpi;

import io.weft.ErrorClass;
import io.weft.internal.binding.ShortCalls;
import io.weft.mpi.Communicator;
import io.weft.mpi.ResultRequest;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The first of the layers of {@link Comm}, each of which adds one family of calls: the handle and what is kept on it. */
abstract class CommHandle extends Handle implements Freeable {
    private static final Keyvals KEYVALS = new Keyvals();

    private @Nullable Communicator communicator;
    private @Nullable ResultRequest<Communicator> coming;

    /** Null while the communicator is. A closed one refuses the short path itself. */
    @Nullable
    ShortCalls shortCalls;

    final void attach(@Nullable Communicator attached) {
        communicator = attached;
        shortCalls = attached == null ? null : new ShortCalls(attached);
    }

    final void expect(ResultRequest<Communicator> duplicate) {
        coming = duplicate;
    }

    /** Returns the number of ranks. */
    public int getSize() throws MPIException {
        return communicator().size();
    }

    /** Returns this rank's number. */
    public int getRank() throws MPIException {
        return communicator().rank();
    }

    /** Returns the ranks. */
    public Group getGroup() throws MPIException {
        return new Group(communicator().group());
    }

    /** Tells whether it has two groups. */
    public boolean isInter() throws MPIException {
        return communicator().isInter();
    }

    /** Tells whether it has been freed, or never had this rank. */
    public boolean isNull() {
        return communicator == null && coming == null;
    }

    @Override
    public void free() throws MPIException {
        end(Communicator::close);
    }

    /** Frees it once all its ranks have called this. */
    public void disconnect() throws MPIException {
        end(Communicator::disconnect);
    }

    /** Ends the whole job with a status. */
    public void abort(int errorcode) throws MPIException {
        Session.require();
        Session.abort(errorcode);
    }

    /** Names it on this rank. */
    public void setName(String name) throws MPIException {
        communicator().setName(name);
    }

    /** Returns its name, or the empty string. */
    public String getName() throws MPIException {
        return communicator().name();
    }

    /** Adds hints. */
    public void setInfo(Info info) throws MPIException {
        communicator().setInfo(Info.hints(info));
    }

    /** Returns a copy of its hints. */
    public Info getInfo() throws MPIException {
        return new Info(communicator().info());
    }

    /** Makes an attribute key. */
    public static int createKeyval() throws MPIException {
        return KEYVALS.create();
    }

    /** Frees an attribute key. */
    public static void freeKeyval(int keyval) throws MPIException {
        KEYVALS.free(keyval);
    }

    /** Keeps a value under a key. */
    public void setAttr(int keyval, @Nullable Object value) throws MPIException {
        KEYVALS.set(communicator().attributes(), keyval, value);
    }

    /** Returns the value of a key, or null. */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        return switch (keyval) {
            case MPI.TAG_UB -> Integer.MAX_VALUE;
            case MPI.HOST -> MPI.PROC_NULL;
            case MPI.IO -> MPI.ANY_SOURCE;
            case MPI.WTIME_IS_GLOBAL -> false;
            case MPI.APPNUM -> communicator().mpi().programNumber();
            case MPI.LASTUSEDCODE -> MPI.ERR_LASTCODE;
            case MPI.UNIVERSE_SIZE ->
                Math.max(MPI.COMM_WORLD.getSize(), Runtime.getRuntime().availableProcessors());
            default -> KEYVALS.get(communicator().attributes(), keyval);
        };
    }

    /** Removes the value of a key. */
    public void deleteAttr(int keyval) throws MPIException {
        KEYVALS.delete(communicator().attributes(), keyval);
    }

    final Communicator communicator() throws MPIException {
        Session.require();
        Communicator known = communicator;
        return known != null ? known : arrived();
    }

    private Communicator arrived() throws MPIException {
        ResultRequest<Communicator> duplicate = coming;
        if (duplicate == null) {
            throw failure(Session.error(ErrorClass.COMMUNICATOR, "the communicator is null or has been freed"));
        }
        Communicator made = get(duplicate::result);
        attach(made);
        coming = null;
        return made;
    }

    private void end(Consumer<Communicator> how) throws MPIException {
        if (equals(MPI.COMM_WORLD) || equals(MPI.COMM_SELF)) {
            throw failure(Session.error(ErrorClass.COMMUNICATOR, "COMM_WORLD and COMM_SELF cannot be freed"));
        }
        run(() -> how.accept(communicator()));
        attach(null);
    }
}
