package mpi;

import static mpi.Buffers.typed;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Buf;
import io.weft.mpi.window.Target;
import io.weft.mpi.window.Window;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The layer of {@link Win} that reads and writes it. */
abstract class WinAccesses extends Handle {
    @Nullable
    Window window;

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
            throw failure(e);
        }
    }

    /** Is {@link #put} with a request for its end. */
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
            throw failure(e);
        }
    }

    /** Is {@link #get} with a request for its end. */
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
        run(() -> {
            Buf data = typed("accumulate", origin, orgCount, orgType);
            Target target = target(targetRank, targetDisp, targetCount, targetType);
            if (MPI.REPLACE.equals(op)) {
                window().replace(data, target);
            } else {
                window().accumulate(data, target, Op.resolve(op, orgType));
            }
        });
    }

    /** Is {@link #accumulate} with a request for its end. */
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

    /** Is {@link #accumulate} that also gets the items as they were. */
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
            throw failure(e);
        }
    }

    /** Is {@link #getAccumulate} with a request for its end. */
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

    /** Is {@link #getAccumulate} of one item. */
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
        run(() -> window().compareAndSwap(
                        typed(call, compare, 1, type),
                        typed(call, origin, 1, type),
                        typed(call, result, 1, type),
                        target(targetRank, targetDisp, 1, type)));
    }

    final Window window() throws MPIException {
        Session.require();
        if (window == null) {
            throw failure(Session.error(ErrorClass.WINDOW, "the window has been freed"));
        }
        return window;
    }

    private Request requestFor(int rank) throws MPIException {
        return get(() -> new Request(this, window().flushAsync(CommPointToPoint.rank(rank)), null));
    }

    private static Target target(int rank, int displacement, int count, Datatype type) {
        return Target.at(CommPointToPoint.rank(rank), displacement).as(Datatype.layoutOf(type), count);
    }
}
