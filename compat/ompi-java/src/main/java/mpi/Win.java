package mpi;

import static mpi.Buffers.typed;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.binding.BufferFacts;
import io.weft.memory.Buf;
import io.weft.mpi.Communicator;
import io.weft.mpi.window.LockMode;
import io.weft.mpi.window.Target;
import io.weft.mpi.window.Window;
import java.nio.Buffer;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Memory that the ranks of a communicator access without a call of its owner. Sizes and units count the buffer's elements. Assertions are hints, and are ignored. */
public final class Win implements Freeable {
    /** Stands for no window. */
    public static final int WIN_NULL = 0;

    /** Whether allocated memory is each rank's own, or lies side by side on one host. */
    public static final int FLAVOR_PRIVATE = 0, FLAVOR_SHARED = 1;

    private static final Keyvals KEYVALS = new Keyvals();

    private final ErrorHandling errors = new ErrorHandling();

    private final IdentityHashMap<Buffer, Long> attached = new IdentityHashMap<>();

    private @Nullable Window window;

    /** Makes a window of the first {@code size} elements of a buffer, direct or not. This is a collective call. */
    public Win(Buffer base, int size, int dispUnit, Info info, Comm comm) throws MPIException {
        open(comm, info, ranks -> Window.create(ranks, first(base, size), dispUnit * elementSize(base)));
    }

    /** Makes a window of new memory. The buffer only says what an element is. This is a collective call. */
    public Win(int size, int dispUnit, Info info, Comm comm, Buffer base, int flavor) throws MPIException {
        open(comm, info, ranks -> {
            long bytes = (long) size * elementSize(base);
            int unit = dispUnit * elementSize(base);
            return flavor == FLAVOR_SHARED
                    ? Window.allocateShared(ranks, bytes, unit)
                    : Window.allocate(ranks, bytes, unit);
        });
    }

    /** Makes a window to which memory can be attached. This is a collective call. */
    public Win(Info info, Comm comm) throws MPIException {
        open(comm, info, Window::createDynamic);
    }

    /** Adds memory to a dynamic window. */
    public void attach(Buffer base, int size) throws MPIException {
        errors.run(() -> attached.put(base, window().attach(first(base, size))));
    }

    /** Undoes {@link #attach}. */
    public void detach(Buffer base) throws MPIException {
        errors.run(() -> window().detach(Objects.requireNonNullElse(attached.remove(base), -1L)));
    }

    /** Returns the ranks. */
    public Group getGroup() throws MPIException {
        return errors.get(() -> new Group(window().group()));
    }

    /** Ends all accesses, and allows more. This is a collective call. */
    public void fence(int assertion) throws MPIException {
        errors.run(() -> window().fence());
    }

    /** Waits until a group has posted, and allows accesses to it. */
    public void start(Group group, int assertion) throws MPIException {
        errors.run(() -> window().start(Group.of(group)));
    }

    /** Ends the accesses since {@link #start}. */
    public void complete() throws MPIException {
        errors.run(() -> window().complete());
    }

    /** Lets a group start. */
    public void post(Group group, int assertion) throws MPIException {
        errors.run(() -> window().post(Group.of(group)));
    }

    /** Waits until the group of {@link #post} has completed. */
    public void waitFor() throws MPIException {
        errors.run(() -> window().await());
    }

    /** Does {@link #waitFor} if that would return at once, and tells whether it was. */
    public boolean test() throws MPIException {
        return errors.get(() -> window().test());
    }

    /** Waits for the lock on a rank's memory. */
    public void lock(int lockType, int rank, int assertion) throws MPIException {
        if (lockType != MPI.LOCK_EXCLUSIVE && lockType != MPI.LOCK_SHARED) {
            throw errors.handled(new MPIException(MPI.ERR_LOCKTYPE, "there is no lock type " + lockType));
        }
        errors.run(() -> lockable()
                .lock(PointToPoint.rank(rank), lockType == MPI.LOCK_SHARED ? LockMode.SHARED : LockMode.EXCLUSIVE));
    }

    /** Ends the accesses to a rank, and lets go of its lock. */
    public void unlock(int rank) throws MPIException {
        errors.run(() -> window().unlock(PointToPoint.rank(rank)));
    }

    /** Takes every rank's shared lock. */
    public void lockAll(int assertion) throws MPIException {
        errors.run(() -> lockable().lockAll());
    }

    /** Ends all accesses, and undoes {@link #lockAll}. */
    public void unlockAll() throws MPIException {
        errors.run(() -> window().unlockAll());
    }

    /** Orders this rank's own loads and stores of the memory. */
    public void sync() throws MPIException {
        errors.run(() -> window().sync());
    }

    /** Ends the accesses to a locked rank. */
    public void flush(int rank) throws MPIException {
        try {
            window().flush(PointToPoint.rank(rank));
        } catch (WeftException e) {
            throw errors.failure(e);
        }
    }

    /** Ends the accesses to all locked ranks. */
    public void flushAll() throws MPIException {
        errors.run(() -> window().flushAll());
    }

    /** Does {@link #flush}. */
    public void flushLocal(int rank) throws MPIException {
        flush(rank);
    }

    /** Does {@link #flushAll}. */
    public void flushLocalAll() throws MPIException {
        flushAll();
    }

    /** Returns its name, or the empty string. */
    public String getName() throws MPIException {
        return errors.get(() -> window().name());
    }

    /** Names it on this rank. */
    public void setName(String name) throws MPIException {
        errors.run(() -> window().setName(name));
    }

    /** Returns a copy of its hints. */
    public Info getInfo() throws MPIException {
        return errors.get(() -> new Info(window().info()));
    }

    /** Adds hints. */
    public void setInfo(Info info) throws MPIException {
        errors.run(() -> window().setInfo(Info.hints(info)));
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
        KEYVALS.set(window().attributes(), keyval, value);
    }

    /** Returns the value of a key, or null. */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        return switch (keyval) {
            case MPI.WIN_SIZE -> MPI.toInt(window().buffer().byteSize());
            case MPI.WIN_DISP_UNIT -> window().unit(window().group().rank().orElseThrow());
            case MPI.WIN_BASE -> BufferFacts.address(window().buffer());
            default -> KEYVALS.get(window().attributes(), keyval);
        };
    }

    /** Removes the value of a key. */
    public void deleteAttr(int keyval) throws MPIException {
        KEYVALS.delete(window().attributes(), keyval);
    }

    /** Frees it once every rank has called this. */
    @Override
    public void free() throws MPIException {
        errors.run(() -> window().close());
        window = null;
    }

    /** Starts to copy data to a target. */
    public void put(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        try {
            window().put(
                            typed("put", origin, orgCount, orgType),
                            target(targetRank, targetDisp, targetCount, targetType));
        } catch (WeftException e) {
            throw errors.failure(e);
        }
    }

    /** Does {@link #put} and returns a request for its completion. */
    public Request rPut(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        put(origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
        return requestFor(targetRank);
    }

    /** Starts to fill a buffer from a target. */
    public void get(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        try {
            window().get(
                            typed("get", origin, orgCount, orgType),
                            target(targetRank, targetDisp, targetCount, targetType));
        } catch (WeftException e) {
            throw errors.failure(e);
        }
    }

    /** Does {@link #get} and returns a request for its completion. */
    public Request rGet(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        get(origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
        return requestFor(targetRank);
    }

    /** Starts to combine data with a target's items, each atomically. */
    public void accumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        errors.run(() -> {
            Buf data = typed("accumulate", origin, orgCount, orgType);
            Target target = target(targetRank, targetDisp, targetCount, targetType);
            if (MPI.REPLACE.equals(op)) {
                window().replace(data, target);
            } else {
                window().accumulate(data, target, Op.resolve(op, orgType));
            }
        });
    }

    /** Does {@link #accumulate} and returns a request for its completion. */
    public Request rAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        accumulate(origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op);
        return requestFor(targetRank);
    }

    /** Does {@link #accumulate}, and also gets the items as they were. */
    public void getAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            @Nullable Buffer result,
            int resCount,
            Datatype resType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        try {
            Buf old = typed("getAccumulate", result, resCount, resType);
            Target target = target(targetRank, targetDisp, targetCount, targetType);
            if (MPI.NO_OP.equals(op)) {
                window().getAtomic(old, target);
                return;
            }
            Buf data = typed("getAccumulate", origin, orgCount, orgType);
            if (MPI.REPLACE.equals(op)) {
                window().swap(data, old, target);
            } else {
                window().getAndAccumulate(data, old, target, Op.resolve(op, orgType));
            }
        } catch (WeftException e) {
            throw errors.failure(e);
        }
    }

    /** Does {@link #getAccumulate} and returns a request for its completion. */
    public Request rGetAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            @Nullable Buffer result,
            int resCount,
            Datatype resType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        getAccumulate(
                origin,
                orgCount,
                orgType,
                result,
                resCount,
                resType,
                targetRank,
                targetDisp,
                targetCount,
                targetType,
                op);
        return requestFor(targetRank);
    }

    /** Does {@link #getAccumulate} on one item. */
    public void fetchAndOp(
            @Nullable Buffer origin, @Nullable Buffer result, Datatype type, int targetRank, int targetDisp, Op op)
            throws MPIException {
        getAccumulate(origin, 1, type, result, 1, type, targetRank, targetDisp, 1, type, op);
    }

    /** Starts to replace one item if it equals {@code compare}. The result is the item as it was. */
    public void compareAndSwap(
            @Nullable Buffer origin,
            @Nullable Buffer compare,
            @Nullable Buffer result,
            Datatype type,
            int targetRank,
            int targetDisp)
            throws MPIException {
        String call = "compareAndSwap";
        errors.run(() -> window().compareAndSwap(
                        typed(call, compare, 1, type),
                        typed(call, origin, 1, type),
                        typed(call, result, 1, type),
                        target(targetRank, targetDisp, 1, type)));
    }

    /** Sets what an error does. */
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        errors.setHandler(errhandler);
    }

    /** Returns what an error does. */
    public Errhandler getErrhandler() throws MPIException {
        return errors.handler();
    }

    /** Ends the job, unless the error handler is {@link MPI#ERRORS_RETURN}. */
    public void callErrhandler(int errorCode) throws MPIException {
        errors.callHandler(errorCode);
    }

    private Window lockable() throws MPIException {
        if (Boolean.parseBoolean(window().info().get("no_locks"))) {
            throw Session.error(ErrorClass.WINDOW_SYNC, "a lock on a window that has the hint no_locks");
        }
        return window();
    }

    private void open(Comm comm, Info info, Function<Communicator, Window> maker) throws MPIException {
        window = comm.errors.get(() -> maker.apply(comm.communicator()));
        setInfo(info);
    }

    /** Programs name more than a buffer holds on ranks that nobody accesses. An access beyond it is still an error. */
    private static Buf first(Buffer base, int size) {
        return Buffers.whole("Win", base).slice(0, Math.min(size, base.capacity()));
    }

    private static int elementSize(Buffer base) {
        return Buffers.whole("Win", base).elementType().byteSize();
    }

    private Window window() throws MPIException {
        Session.require();
        if (window == null) {
            throw errors.failure(Session.error(ErrorClass.WINDOW, "the window has been freed"));
        }
        return window;
    }

    private Request requestFor(int rank) throws MPIException {
        return errors.get(() -> new Request(errors, window().flushAsync(PointToPoint.rank(rank)), null));
    }

    private static Target target(int rank, int displacement, int count, Datatype type) {
        return Target.at(PointToPoint.rank(rank), displacement).as(Datatype.layoutOf(type), count);
    }
}
