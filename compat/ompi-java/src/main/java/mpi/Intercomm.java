package mpi;

/** A communicator between two groups of ranks. */
public final class Intercomm extends Comm {
    Intercomm() {}

    @Override
    public Intercomm dup() throws MPIException {
        return (Intercomm) super.dup();
    }

    @Override
    public Intercomm iDup() throws MPIException {
        return (Intercomm) super.iDup();
    }

    @Override
    public Intercomm dupWithInfo(Info info) throws MPIException {
        return (Intercomm) super.dupWithInfo(info);
    }

    @Override
    public Intercomm clone() {
        return (Intercomm) super.clone();
    }

    @Override
    Comm blank() {
        return new Intercomm();
    }

    /** Returns the number of ranks in the other group. */
    public int getRemoteSize() throws MPIException {
        return communicator().remoteSize();
    }

    /** Returns the other group. */
    public Group getRemoteGroup() throws MPIException {
        return new Group(communicator().remoteGroup());
    }

    /** Makes a communicator of both groups, in which the one that says {@code high} comes last. */
    public Intracomm merge(boolean high) throws MPIException {
        return child(new Intracomm(), errors.get(() -> communicator().merge(high)));
    }

    /** Returns the communicator with the job that spawned this one, which is null if there is none. */
    public static Intercomm getParent() throws MPIException {
        Intercomm parent = new Intercomm();
        parent.attach(Session.mpi().parent().orElse(null));
        return parent;
    }
}
