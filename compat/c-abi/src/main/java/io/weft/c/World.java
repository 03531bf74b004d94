package io.weft.c;

import io.weft.internal.binding.Finalization;
import io.weft.mpi.Mpi;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The process's one membership of its job, which {@code MPI_Init}, all sessions and OpenSHMEM share. */
public final class World {
    /** What the tool interface has set. */
    static final Map<String, String> SETTINGS = new ConcurrentHashMap<>();

    private static final Holder BEFORE_INIT = new Holder(Handler.FATAL, Map.of());

    private static volatile @Nullable Mpi mpi;
    private static volatile boolean initialized;
    private static volatile boolean finalized;
    private static volatile long mainThread;
    private static volatile int level;
    private static volatile boolean hadSessions;
    private static int sessions;
    private static boolean expectsThreads;

    /** Reports a failure to the launcher, after that of any rank that may have caused it. */
    private static volatile Thread.UncaughtExceptionHandler ending = (_, thrown) -> print(thrown);

    private World() {}

    public static Mpi mpi() {
        Mpi joined = mpi;
        if (joined == null) {
            throw new Failure(
                    Abi.ERR_OTHER, finalized ? "MPI_Finalize has been called" : "MPI_Init has not been called");
        }
        return joined;
    }

    static boolean hasJoined() {
        return mpi != null || finalized;
    }

    static void init(Caller caller) {
        initThread(caller, 0, 0, Abi.THREAD_SINGLE);
    }

    static synchronized int initThread(Caller caller, long count, long arguments, int required) {
        if (initialized) {
            throw new Failure(Abi.ERR_OTHER, "MPI_Init has been called already");
        }
        Mpi joined = join(required == Abi.THREAD_MULTIPLE);
        level = joined.allowsConcurrentCalls() ? required : Math.min(required, Abi.THREAD_SERIALIZED);
        mainThread = caller.thread();
        Comm.predefine(joined);
        initialized = true;
        return level;
    }

    private static Mpi join(boolean multiple) {
        if (!hasJoined()) {
            Thread.currentThread().setUncaughtExceptionHandler(ending);
            mpi = Mpi.init(SETTINGS);
            ending = Thread.currentThread().getUncaughtExceptionHandler();
        }
        if (multiple && !expectsThreads) {
            expectsThreads = true;
            // The JVM cannot see C's threads, any of which may yet send. This one keeps the job from counting as
            // deadlocked.
            Thread.ofPlatform().name("c-threads").daemon().start(() -> {
                while (true) {
                    LockSupport.parkNanos(Long.MAX_VALUE);
                }
            });
        }
        return mpi();
    }

    /** It holds no lock while callbacks run or other ranks are awaited, since other threads may use sessions meanwhile. */
    static void finish() {
        Comm.of(Abi.COMM_SELF).deleteAttributes();
        Comm.of(Abi.COMM_WORLD).deleteAttributes();
        mpi().flushSends();
        if (hadSessions) {
            Finalization.awaitOthers(mpi());
        } else {
            Finalization.awaitOthersBeforeClose(mpi());
        }
        synchronized (World.class) {
            finalized = true;
            if (!hadSessions) {
                leave();
            }
        }
    }

    static Mpi openSession() {
        return retain(true);
    }

    /**
     * Joins the job for a session or for OpenSHMEM, until {@link #closeSession}. A process joins only once and may do this again and
     * again, so afterwards it leaves only as it exits.
     */
    public static synchronized Mpi retain(boolean multiple) {
        Mpi joined = join(multiple);
        if (!hadSessions) {
            hadSessions = true;
            Binder.leaveAtExit();
        }
        sessions++;
        return joined;
    }

    public static synchronized void closeSession() {
        sessions--;
    }

    static synchronized long atExit(long unused) {
        try {
            if (sessions == 0 && initialized == finalized) {
                leave();
            }
        } catch (RuntimeException e) {
            print(e);
        }
        return 0;
    }

    private static void leave() {
        Mpi joined = mpi();
        mpi = null;
        Finalization.closeAndDisconnect(joined);
    }

    static boolean initialized() {
        return initialized;
    }

    static boolean finalized() {
        return finalized;
    }

    static int queryThread() {
        return level;
    }

    static boolean isThreadMain(Caller caller) {
        return caller.thread() == mainThread;
    }

    /** Returns the object whose handler gets an error that belongs to no object: {@code MPI_COMM_SELF} or, as before MPI 4.0, the world if only that has a handler. */
    static Holder defaultErrorHolder() {
        if (Handle.peek(Abi.COMM_SELF) instanceof Holder self && Handle.peek(Abi.COMM_WORLD) instanceof Holder world) {
            return self.handler.equals(Handler.FATAL) ? world : self;
        }
        return BEFORE_INIT;
    }

    /** The launcher may kill this process as soon as it hears of the end, so the output is flushed first. */
    public static void abort(long comm, int status) {
        Binder.flushOutput();
        try {
            mpi().self().abort(status);
        } finally {
            System.exit(status);
        }
    }

    /** Ends the job. It prints the failure's text and then its message. */
    public static void fail(Throwable failure) {
        Binder.flushOutput();
        try {
            ending.uncaughtException(Thread.currentThread(), failure);
        } finally {
            System.exit(1);
        }
    }

    private static void print(Throwable thrown) {
        System.err.println("weft: " + thrown + ": " + thrown.getMessage());
    }
}
