package io.weft.c;

import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Session;
import java.util.Map;
import java.util.function.Function;

/** A session, and the functions on sessions. */
final class SessionHandle extends Holder {
    final BufferSlot buffer = new BufferSlot();
    private final Session session;

    private SessionHandle(Mpi mpi, Handler handler) {
        super(
                handler,
                Map.of(
                        "thread_level",
                        mpi.allowsConcurrentCalls() ? "MPI_THREAD_MULTIPLE" : "MPI_THREAD_SERIALIZED",
                        "mpi_memory_alloc_kinds",
                        "mpi,system"));
        this.session = mpi.openSession();
    }

    static SessionHandle of(long number) {
        return find(number, SessionHandle.class, Abi.ERR_SESSION, "session");
    }

    static SessionHandle sessionInit(long info, Handler handler) {
        try {
            return new SessionHandle(World.openSession(), handler);
        } catch (RuntimeException e) {
            throw Failure.of(e).in(new Holder(handler, Map.of()));
        }
    }

    static void sessionFinalize(Cell variable) {
        SessionHandle open = of(variable.get());

        open.session.close();
        open.free(variable, Abi.SESSION_NULL);
        World.closeSession();
    }

    static int sessionGetNumPsets(SessionHandle open) {
        return open.session.processSets().size();
    }

    static void sessionGetNthPset(SessionHandle open, long info, int index, Cell length, long name) {
        if (index < 0 || index >= sessionGetNumPsets(open)) {
            throw new Failure(Abi.ERR_ARG, "there is no set " + index + " among " + sessionGetNumPsets(open));
        }
        new Text(name, length).offer(open.session.processSets().get(index));
    }

    static Info sessionGetPsetInfo(SessionHandle open, String name) {
        return new Info(
                Map.of("mpi_size", Integer.toString(open.session.group(name).size())));
    }

    static GroupHandle groupFromSessionPset(SessionHandle open, String name) {
        return GroupHandle.holding(open.session.group(name));
    }

    static long commCreateFromGroup(GroupHandle ranks, String label, Map<String, String> hints, Handler handler) {
        return ranks.group.size() == 0
                ? Abi.COMM_NULL
                : make(session -> session.communicator(ranks.group, label), hints, handler);
    }

    static long intercommCreateFromGroups(
            GroupHandle local,
            int leader,
            long remote,
            int remoteLeader,
            String label,
            Map<String, String> hints,
            Handler handler) {
        if (local.group.size() == 0 || remote == Abi.GROUP_EMPTY) {
            return Abi.COMM_NULL;
        }
        return make(
                session -> session.intercommunicator(
                        local.group, leader, GroupHandle.of(remote).group, remoteLeader, label),
                hints,
                handler);
    }

    /** A group does not know its session, and any will do. */
    private static long make(Function<Session, Communicator> maker, Map<String, String> hints, Handler handler) {
        try (Session session = World.mpi().openSession()) {
            Communicator made = maker.apply(session);
            Comm comm = new Comm(() -> made, handler);
            comm.setHints(hints);
            return comm.retain();
        } catch (RuntimeException e) {
            throw Failure.of(e).in(new Holder(handler, Map.of()));
        }
    }
}
