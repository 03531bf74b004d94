package mpi;

import io.weft.memory.ElementType;
import io.weft.mpi.Mpi;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The start and the end of MPI, its constants, and helpers for buffers. The constants have Open MPI's values. */
public final class MPI {
    /** An error is thrown as an {@link MPIException}. */
    public static final Errhandler ERRORS_RETURN = new Errhandler(false);

    /** An error ends the job. */
    public static final Errhandler ERRORS_ARE_FATAL = new Errhandler(true), ERRORS_ABORT = new Errhandler(true);

    /** All the ranks of the job. */
    public static final Intracomm COMM_WORLD = new Intracomm();

    /** This rank alone. */
    public static final Intracomm COMM_SELF = new Intracomm();

    /** A request that has nothing to wait for. */
    public static final Request REQUEST_NULL = new Request(null, null, null);

    /** The group of no ranks. */
    public static final Group GROUP_EMPTY = new Group(io.weft.mpi.Group.EMPTY);

    /** No hints, and what is known of how the job was started. */
    public static final Info INFO_NULL = new Info(null), INFO_ENV = new Info(Map.of());

    /** As the root of a collective on an intercommunicator: this rank. */
    public static final int ROOT = -4;

    /** The kinds of topology. */
    public static final int CART = 1, GRAPH = 2, DIST_GRAPH = 3;

    /** How alike two groups or communicators are. */
    public static final int IDENT = 0, CONGRUENT = 1, SIMILAR = 2, UNEQUAL = 3;

    /** The predefined attribute keys, and one that is no key. */
    public static final int TAG_UB = 0,
            HOST = 1,
            IO = 2,
            WTIME_IS_GLOBAL = 3,
            APPNUM = 4,
            LASTUSEDCODE = 5,
            UNIVERSE_SIZE = 6,
            WIN_BASE = 7,
            WIN_SIZE = 8,
            WIN_DISP_UNIT = 9,
            KEYVAL_INVALID = -1;

    /** What a program adds for each message when it sizes a buffer for {@link #attachBuffer}. */
    public static final int BSEND_OVERHEAD = 128;

    /** The lengths of strings that a portable program keeps to. */
    public static final int MAX_OBJECT_NAME = 64,
            MAX_PORT_NAME = 1024,
            MAX_DATAREP_STRING = 128,
            MAX_INFO_KEY = 36,
            MAX_INFO_VAL = 256;

    /** How arrays are ordered and distributed. */
    public static final int ORDER_C = 0,
            ORDER_FORTRAN = 1,
            DISTRIBUTE_BLOCK = 0,
            DISTRIBUTE_CYCLIC = 1,
            DISTRIBUTE_NONE = 2,
            DISTRIBUTE_DFLT_DARG = -1;

    /** How a {@link File} is opened. */
    public static final int MODE_CREATE = 1,
            MODE_RDONLY = 2,
            MODE_WRONLY = 4,
            MODE_RDWR = 8,
            MODE_DELETE_ON_CLOSE = 16,
            MODE_UNIQUE_OPEN = 32,
            MODE_EXCL = 64,
            MODE_APPEND = 128,
            MODE_SEQUENTIAL = 256;

    /** As the displacement of a view: where the shared pointer is. */
    public static final int DISPLACEMENT_CURRENT = -54278278;

    /** What a seek counts from. */
    public static final int SEEK_SET = 600, SEEK_CUR = 602, SEEK_END = 604;

    /** The assertions of a {@link Win}. */
    public static final int MODE_NOCHECK = 1, MODE_NOPRECEDE = 2, MODE_NOPUT = 4, MODE_NOSTORE = 8, MODE_NOSUCCEED = 16;

    /** The locks of a {@link Win}. */
    public static final int LOCK_EXCLUSIVE = 1, LOCK_SHARED = 2;

    /** A wildcard for a receive or a probe. */
    public static final int ANY_SOURCE = -1, ANY_TAG = -1;

    /** A rank that does not exist. A call with it ends at once. */
    public static final int PROC_NULL = -2;

    /** No value. */
    public static final int UNDEFINED = -32766;

    /** The version of the standard that this API follows. */
    public static final int VERSION = 3, SUBVERSION = 1;

    /** A level of support for threads. */
    public static final int THREAD_SINGLE = 0, THREAD_FUNNELED = 1, THREAD_SERIALIZED = 2, THREAD_MULTIPLE = 3;

    /** A predefined datatype. */
    public static final Datatype BYTE = new Datatype("MPI_INT8_T", ElementType.BYTE),
            CHAR = new Datatype("MPI_UINT16_T", ElementType.CHAR),
            SHORT = new Datatype("MPI_INT16_T", ElementType.SHORT),
            BOOLEAN = new Datatype("MPI_UINT8_T", ElementType.BOOLEAN),
            INT = new Datatype("MPI_INT32_T", ElementType.INT),
            LONG = new Datatype("MPI_INT64_T", ElementType.LONG),
            FLOAT = new Datatype("MPI_FLOAT", ElementType.FLOAT),
            DOUBLE = new Datatype("MPI_DOUBLE", ElementType.DOUBLE),
            PACKED = new Datatype("MPI_PACKED", ElementType.BYTE),
            DATATYPE_NULL = new Datatype("MPI_DATATYPE_NULL", null, ElementType.BYTE);

    /** A real and an imaginary part. */
    public static final Datatype
            FLOAT_COMPLEX =
                    new Datatype("MPI_C_FLOAT_COMPLEX", io.weft.memory.Datatype.FLOAT_COMPLEX, ElementType.FLOAT),
            DOUBLE_COMPLEX =
                    new Datatype("MPI_C_DOUBLE_COMPLEX", io.weft.memory.Datatype.DOUBLE_COMPLEX, ElementType.DOUBLE);

    /** A value and its location, for {@link #MINLOC} and {@link #MAXLOC}. */
    public static final Datatype INT2 = new Datatype("MPI_2INT", io.weft.memory.Datatype.INT_INT, ElementType.BYTE),
            SHORT_INT = new Datatype("MPI_SHORT_INT", io.weft.memory.Datatype.SHORT_INT, ElementType.BYTE),
            LONG_INT = new Datatype("MPI_LONG_INT", io.weft.memory.Datatype.LONG_INT, ElementType.BYTE),
            FLOAT_INT = new Datatype("MPI_FLOAT_INT", io.weft.memory.Datatype.FLOAT_INT, ElementType.BYTE),
            DOUBLE_INT = new Datatype("MPI_DOUBLE_INT", io.weft.memory.Datatype.DOUBLE_INT, ElementType.BYTE);

    /** The layout of {@link #INT2}. */
    public static final Int2 int2 = new Int2();

    /** The layout of {@link #SHORT_INT}. */
    public static final ShortInt shortInt = new ShortInt();

    /** The layout of {@link #LONG_INT}. */
    public static final LongInt longInt = new LongInt();

    /** The layout of {@link #FLOAT_INT}. */
    public static final FloatInt floatInt = new FloatInt();

    /** The layout of {@link #DOUBLE_INT}. */
    public static final DoubleInt doubleInt = new DoubleInt();

    /** A predefined reduction. */
    public static final Op MAX = new Op(io.weft.memory.Op.MAX),
            MIN = new Op(io.weft.memory.Op.MIN),
            SUM = new Op(io.weft.memory.Op.SUM),
            PROD = new Op(io.weft.memory.Op.PRODUCT),
            LAND = new Op(io.weft.memory.Op.AND),
            LOR = new Op(io.weft.memory.Op.OR),
            LXOR = new Op(io.weft.memory.Op.XOR),
            BAND = new Op(io.weft.memory.Op.BIT_AND),
            BOR = new Op(io.weft.memory.Op.BIT_OR),
            BXOR = new Op(io.weft.memory.Op.BIT_XOR),
            MINLOC = new Op(io.weft.memory.Op.MIN_LOCATION),
            MAXLOC = new Op(io.weft.memory.Op.MAX_LOCATION);

    /** For a {@link Win} alone: the origin's items, and the target's. */
    public static final Op REPLACE = new Op(null), NO_OP = new Op(null);

    /** An error class, as {@link MPIException#getErrorClass} returns it. */
    public static final int SUCCESS = 0,
            ERR_BUFFER = 1,
            ERR_COUNT = 2,
            ERR_TYPE = 3,
            ERR_TAG = 4,
            ERR_COMM = 5,
            ERR_RANK = 6,
            ERR_REQUEST = 7,
            ERR_ROOT = 8,
            ERR_GROUP = 9,
            ERR_OP = 10,
            ERR_TOPOLOGY = 11,
            ERR_DIMS = 12,
            ERR_ARG = 13,
            ERR_UNKNOWN = 14,
            ERR_TRUNCATE = 15,
            ERR_OTHER = 16,
            ERR_INTERN = 17,
            ERR_IN_STATUS = 18,
            ERR_PENDING = 19,
            ERR_ACCESS = 20,
            ERR_AMODE = 21,
            ERR_ASSERT = 22,
            ERR_BAD_FILE = 23,
            ERR_BASE = 24,
            ERR_CONVERSION = 25,
            ERR_DISP = 26,
            ERR_DUP_DATAREP = 27,
            ERR_FILE_EXISTS = 28,
            ERR_FILE_IN_USE = 29,
            ERR_FILE = 30,
            ERR_INFO_KEY = 31,
            ERR_INFO_NOKEY = 32,
            ERR_INFO_VALUE = 33,
            ERR_INFO = 34,
            ERR_IO = 35,
            ERR_KEYVAL = 36,
            ERR_LOCKTYPE = 37,
            ERR_NAME = 38,
            ERR_NO_MEM = 39,
            ERR_NOT_SAME = 40,
            ERR_NO_SPACE = 41,
            ERR_NO_SUCH_FILE = 42,
            ERR_PORT = 43,
            ERR_PROC_ABORTED = 74,
            ERR_QUOTA = 44,
            ERR_READ_ONLY = 45,
            ERR_RMA_CONFLICT = 46,
            ERR_RMA_SYNC = 47,
            ERR_SERVICE = 48,
            ERR_SIZE = 49,
            ERR_SPAWN = 50,
            ERR_UNSUPPORTED_DATAREP = 51,
            ERR_UNSUPPORTED_OPERATION = 52,
            ERR_WIN = 53,
            ERR_PROC_FAILED = 75,
            ERR_PROC_FAILED_PENDING = 76,
            ERR_REVOKED = 77,
            ERR_LASTCODE = 92,
            ERR_SYSRESOURCE = -2;

    /** The class of an access beyond a window, for which Open MPI has no constant in Java. */
    static final int ERR_RMA_RANGE = 68;

    private static final double SECONDS_PER_TICK = 1e-9;
    private static final long CLOCK_ORIGIN = System.nanoTime();

    private static byte @Nullable [] attached;

    /** Has no use, but programs may call it. */
    public MPI() {}

    /** Joins the job, and returns the arguments. A process that no launcher started is a job of one rank. */
    public static String[] Init(String[] args) throws MPIException {
        Session.start(THREAD_SINGLE);
        return args;
    }

    /** Joins the job, and returns the level of support for threads, which is the one that is asked for. */
    public static int InitThread(String[] args, int required) throws MPIException {
        Session.start(Math.clamp(required, THREAD_SINGLE, THREAD_MULTIPLE));
        return queryThread();
    }

    /** Returns the level of support for threads. */
    public static int queryThread() throws MPIException {
        Session.require();
        return Session.threadLevel();
    }

    /** Tells whether the calling thread is the one that initialized MPI. */
    public static boolean isThreadMain() throws MPIException {
        Session.require();
        return Session.isMainThread();
    }

    /** Leaves the job, once every rank has called it. */
    public static void Finalize() throws MPIException {
        Session.stop();
    }

    /** Tells whether MPI has been initialized, even if it has been finalized since. */
    public static boolean isInitialized() throws MPIException {
        return Session.isStarted();
    }

    /** Tells whether MPI has been finalized. */
    public static boolean isFinalized() throws MPIException {
        return Session.isFinalized();
    }

    /** Returns the seconds since some moment in this process's past. */
    public static double wtime() throws MPIException {
        return (System.nanoTime() - CLOCK_ORIGIN) * SECONDS_PER_TICK;
    }

    /** Returns the resolution of {@link #wtime} in seconds. */
    public static double wtick() throws MPIException {
        return SECONDS_PER_TICK;
    }

    /** Returns the version of the standard. */
    public static Version getVersion() {
        return new Version(VERSION, SUBVERSION);
    }

    /** Returns the name and the version of the library. */
    public static String getLibVersion() {
        return "Weft " + Mpi.version();
    }

    /** Returns the name of this machine. */
    public static String getProcessorName() throws MPIException {
        return Mpi.hostName();
    }

    /** Makes a direct buffer in native byte order. */
    public static ByteBuffer newByteBuffer(int capacity) {
        return Allocations.make(capacity);
    }

    /** Makes a direct buffer in native byte order. */
    public static CharBuffer newCharBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Character.BYTES)).asCharBuffer();
    }

    /** Makes a direct buffer in native byte order. */
    public static ShortBuffer newShortBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Short.BYTES)).asShortBuffer();
    }

    /** Makes a direct buffer in native byte order. */
    public static IntBuffer newIntBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Integer.BYTES)).asIntBuffer();
    }

    /** Makes a direct buffer in native byte order. */
    public static LongBuffer newLongBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Long.BYTES)).asLongBuffer();
    }

    /** Makes a direct buffer in native byte order. */
    public static FloatBuffer newFloatBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Float.BYTES)).asFloatBuffer();
    }

    /** Makes a direct buffer in native byte order. */
    public static DoubleBuffer newDoubleBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Double.BYTES)).asDoubleBuffer();
    }

    /** Views a buffer from an offset to its capacity. */
    public static ByteBuffer slice(ByteBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice().order(ByteOrder.nativeOrder());
    }

    /** Views an array from an offset on. */
    public static ByteBuffer slice(byte[] buf, int offset) {
        return slice(ByteBuffer.wrap(buf), offset);
    }

    /** Views a buffer from an offset to its capacity. */
    public static CharBuffer slice(CharBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /** Views an array from an offset on. */
    public static CharBuffer slice(char[] buf, int offset) {
        return slice(CharBuffer.wrap(buf), offset);
    }

    /** Views a buffer from an offset to its capacity. */
    public static ShortBuffer slice(ShortBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /** Views an array from an offset on. */
    public static ShortBuffer slice(short[] buf, int offset) {
        return slice(ShortBuffer.wrap(buf), offset);
    }

    /** Views a buffer from an offset to its capacity. */
    public static IntBuffer slice(IntBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /** Views an array from an offset on. */
    public static IntBuffer slice(int[] buf, int offset) {
        return slice(IntBuffer.wrap(buf), offset);
    }

    /** Views a buffer from an offset to its capacity. */
    public static LongBuffer slice(LongBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /** Views an array from an offset on. */
    public static LongBuffer slice(long[] buf, int offset) {
        return slice(LongBuffer.wrap(buf), offset);
    }

    /** Views a buffer from an offset to its capacity. */
    public static FloatBuffer slice(FloatBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /** Views an array from an offset on. */
    public static FloatBuffer slice(float[] buf, int offset) {
        return slice(FloatBuffer.wrap(buf), offset);
    }

    /** Views a buffer from an offset to its capacity. */
    public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /** Views an array from an offset on. */
    public static DoubleBuffer slice(double[] buf, int offset) {
        return slice(DoubleBuffer.wrap(buf), offset);
    }

    /** Keeps a buffer for {@link #detachBuffer}. Weft finds the room for buffered sends itself. */
    public static synchronized void attachBuffer(byte[] buffer) throws MPIException {
        Session.require();
        attached = buffer;
    }

    /** Waits until the buffered sends have left this rank, and returns the buffer that was attached, or null. */
    public static byte @Nullable [] detachBuffer() throws MPIException {
        Session.run(() -> Session.mpi().flushSends());
        synchronized (MPI.class) {
            byte[] buffer = attached;
            attached = null;
            return buffer;
        }
    }

    /** Does nothing, since the standard leaves it to profiling tools. */
    public static void pControl(int level, @Nullable Object obj) {}

    /** The standard's answer for what does not fit is {@link #UNDEFINED}. */
    static int toInt(long value) {
        return value == (int) value ? (int) value : UNDEFINED;
    }
}
