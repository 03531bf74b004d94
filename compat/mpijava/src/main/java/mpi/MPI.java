package mpi;

import static java.util.Objects.requireNonNull;

import io.weft.mpi.Mpi;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The start and the end of MPI, and its constants, which have the values of MPJ Express. */
public class MPI {
    /** The number of this machine's processors. */
    public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();

    /** No answer, and as the color of a split: no communicator. */
    public static final int UNDEFINED = -1;

    /** The wildcards of a receive, and the null rank. */
    public static final int ANY_SOURCE = -2, ANY_TAG = -2, PROC_NULL = -3;

    /** One element of an array of that type. */
    public static final Datatype BYTE = new Datatype(Base.BYTE),
            CHAR = new Datatype(Base.CHAR),
            SHORT = new Datatype(Base.SHORT),
            BOOLEAN = new Datatype(Base.BOOLEAN),
            INT = new Datatype(Base.INT),
            LONG = new Datatype(Base.LONG),
            FLOAT = new Datatype(Base.FLOAT),
            DOUBLE = new Datatype(Base.DOUBLE),
            OBJECT = new Datatype(Base.OBJECT);

    /** One byte of what {@link Comm#Pack} has filled. */
    public static final Datatype PACKED = new Datatype(Base.PACKED);

    /** No element. In a {@link Datatype#Struct}, the last two fix its lower and its upper bound. */
    public static final Datatype NULL = Datatype.marker(false, false),
            LB = Datatype.marker(true, false),
            UB = Datatype.marker(false, true);

    /** A value and its location, for {@link #MINLOC} and {@link #MAXLOC}. */
    public static final Datatype SHORT2 = Datatype.pair(Base.SHORT),
            INT2 = Datatype.pair(Base.INT),
            LONG2 = Datatype.pair(Base.LONG),
            FLOAT2 = Datatype.pair(Base.FLOAT),
            DOUBLE2 = Datatype.pair(Base.DOUBLE);

    /** The reductions that MPI predefines. */
    public static final Op MAX = new Op(io.weft.memory.Op.MAX),
            MIN = new Op(io.weft.memory.Op.MIN),
            SUM = new Op(io.weft.memory.Op.SUM),
            PROD = new Op(io.weft.memory.Op.PRODUCT),
            LAND = new Op(io.weft.memory.Op.AND),
            BAND = new Op(io.weft.memory.Op.BIT_AND),
            LOR = new Op(io.weft.memory.Op.OR),
            BOR = new Op(io.weft.memory.Op.BIT_OR),
            LXOR = new Op(io.weft.memory.Op.XOR),
            BXOR = new Op(io.weft.memory.Op.BIT_XOR),
            MAXLOC = new Op(io.weft.memory.Op.MAX_LOCATION),
            MINLOC = new Op(io.weft.memory.Op.MIN_LOCATION);

    /** The levels of support for threads. */
    public static final int THREAD_SINGLE = 1, THREAD_FUNNELED = 2, THREAD_SERIALIZED = 3, THREAD_MULTIPLE = 4;

    /** What programs add when they size a buffer. Weft needs none. */
    public static final int BSEND_OVERHEAD = 0, SEND_OVERHEAD = 0, RECV_OVERHEAD = 0;

    /** How alike two groups or communicators are. */
    public static final int IDENT = 0, SIMILAR = 1, UNEQUAL = 2, CONGRUENT = 3;

    /** The kinds of topology. */
    public static final int GRAPH = 1, CART = 2;

    /** The keys of {@link Comm#Attr_get}. */
    public static final int TAG_UB = 0, HOST = 1, IO = 2;

    /** An error of Weft's ends the job, or is thrown. */
    public static final Errhandler ERRORS_ARE_FATAL = new Errhandler(), ERRORS_RETURN = new Errhandler();

    /** All the job's ranks. */
    public static final Intracomm COMM_WORLD = new Intracomm(null);

    /** This rank alone. */
    public static final Comm COMM_SELF = new Intracomm(null);

    /** Always null, which is what a rank gets of a communicator that it is not in. */
    public static final @Nullable Comm COMM_NULL = null;

    /** Always null. */
    public static final @Nullable Group GROUP_NULL = null;

    /** The group of no ranks. */
    public static final Group GROUP_EMPTY = new Group(io.weft.mpi.Group.EMPTY);

    /** A request that stands for nothing. */
    public static final Request REQUEST_NULL = new Request();

    /** The status of such a request. */
    public static final Status EMPTY_STATUS = new Status();

    private static final int LAUNCHER_ARGUMENTS = 3;
    private static final Set<String> DEVICES = Set.of("smpdev", "niodev", "hybdev", "mxdev", "native");
    private static final double SECONDS_PER_TICK = 1e-9;
    private static final double CLOCK_ORIGIN = System.currentTimeMillis() / 1e3 - System.nanoTime() * SECONDS_PER_TICK;
    private static volatile Errhandler errhandler = ERRORS_RETURN;

    /** Has no use, but programs may call it. */
    public MPI() {}

    /** Joins the job, and returns the arguments after the three of {@code mpjrun}: the rank, the size and the device. */
    public static String[] Init(String[] argv) {
        Mpi mpi = Session.start();
        COMM_WORLD.attach(mpi.world());
        COMM_SELF.attach(mpi.self());
        // Programs start their clocks here, since the ranks of MPJ Express leave this call together.
        COMM_WORLD.Barrier();
        // The first need not be this rank: under mpirun, every rank gets "0 0 native".
        boolean launched = argv.length >= LAUNCHER_ARGUMENTS
                && !argv[0].isEmpty()
                && Character.isDigit(argv[0].charAt(0))
                && DEVICES.contains(argv[2]);
        return launched ? Arrays.copyOfRange(argv, LAUNCHER_ARGUMENTS, argv.length) : argv;
    }

    /** Does {@link #Init}. */
    public static String[] initThread(int required, int provided, String[] argv) {
        return Init(argv);
    }

    /** Returns the level of support for threads. */
    public static int queryThread() {
        return Session.mpi().allowsConcurrentCalls() ? THREAD_MULTIPLE : THREAD_SERIALIZED;
    }

    /** Tells whether this thread has called {@link #Init}. */
    public static boolean isMainThread() {
        return Session.isMainThread();
    }

    /** Tells whether {@link #Init} has been called. */
    public static boolean Initialized() {
        return Session.isStarted();
    }

    /** Waits for all the ranks, and leaves the job. */
    public static void Finalize() {
        Session.stop();
    }

    /** Returns the name of this machine. */
    public static String Get_processor_name() {
        return Mpi.hostName();
    }

    /** Returns the seconds since 1970, by a clock that never goes back. */
    public static double Wtime() {
        return CLOCK_ORIGIN + System.nanoTime() * SECONDS_PER_TICK;
    }

    /** Returns the resolution of {@link #Wtime}. */
    public static double Wtick() {
        return Math.ulp(CLOCK_ORIGIN);
    }

    /** Does nothing, since Weft finds the room for buffered sends itself. */
    public static void Buffer_attach(ByteBuffer buffer) {}

    /** Takes a byte array in place of the buffer, as in mpiJava. */
    public static void Buffer_attach(byte[] buffer) {}

    /** Waits until the buffered sends have left this rank. */
    public static void Buffer_detach() {
        Session.run(Session.mpi()::flushSends);
    }

    /** Sets what an error does. */
    public static void Errorhandler_set(Errhandler newErrhandler) {
        errhandler = requireNonNull(newErrhandler);
    }

    /** Returns what an error does. */
    public static Errhandler Errorhandler_get() {
        return errhandler;
    }
}
