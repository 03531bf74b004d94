package io.weft.c;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * The constants of the MPI 5.0 standard ABI, without their prefix. {@code mpi.h} is made from them, and from
 * {@link NamedType} and {@link NamedOp}.
 */
final class Abi {
    /** Gives the C type of constants that are no {@code int}. */
    @Retention(RetentionPolicy.RUNTIME)
    @interface Typed {
        String value();
    }

    /** Names the C enumeration that constants make up. */
    @Retention(RetentionPolicy.RUNTIME)
    @interface Enumeration {
        String value();
    }

    /** The versions of the standard and of its ABI. */
    static final int VERSION = 5, SUBVERSION = 0, ABI_VERSION = 1, ABI_SUBVERSION = 0;

    /** Error classes. */
    static final int SUCCESS = 0,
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
            ERR_PENDING = 18,
            ERR_IN_STATUS = 19,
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
            ERR_QUOTA = 44,
            ERR_READ_ONLY = 45,
            ERR_RMA_ATTACH = 46,
            ERR_RMA_CONFLICT = 47,
            ERR_RMA_RANGE = 48,
            ERR_RMA_SHARED = 49,
            ERR_RMA_SYNC = 50,
            ERR_SERVICE = 51,
            ERR_SIZE = 52,
            ERR_SPAWN = 53,
            ERR_UNSUPPORTED_DATAREP = 54,
            ERR_UNSUPPORTED_OPERATION = 55,
            ERR_WIN = 56,
            ERR_RMA_FLAVOR = 57,
            ERR_PROC_ABORTED = 58,
            ERR_VALUE_TOO_LARGE = 59,
            ERR_SESSION = 60,
            ERR_ERRHANDLER = 61,
            ERR_ABI = 62,
            ERR_LASTCODE = 0x3fff;

    /** The error classes of User-Level Failure Mitigation and the key of its attribute, which the standard ABI lacks. */
    static final int ERR_PROC_FAILED = 101, ERR_PROC_FAILED_PENDING = 102, ERR_REVOKED = 103, FT = 599;

    /** Ranks, tags and other numbers with a meaning. */
    static final int F_STATUS_SIZE = 8,
            F_SOURCE = 0,
            F_TAG = 1,
            F_ERROR = 2,
            ANY_SOURCE = -1,
            ANY_TAG = -2,
            PROC_NULL = -3,
            ROOT = -4,
            UNDEFINED = -32766,
            BSEND_OVERHEAD = 512;

    /** The room for strings, with their terminating zero. */
    static final int MAX_DATAREP_STRING = 128,
            MAX_ERROR_STRING = 512,
            MAX_INFO_KEY = 256,
            MAX_INFO_VAL = 1024,
            MAX_LIBRARY_VERSION_STRING = 8192,
            MAX_OBJECT_NAME = 128,
            MAX_PORT_NAME = 1024,
            MAX_PROCESSOR_NAME = 256,
            MAX_STRINGTAG_LEN = 1024,
            MAX_PSET_NAME_LEN = 1024;

    /** Thread levels. */
    static final int THREAD_SINGLE = 0, THREAD_FUNNELED = 1024, THREAD_SERIALIZED = 2048, THREAD_MULTIPLE = 4096;

    /** Datatypes. */
    static final int ORDER_C = 0xC,
            ORDER_FORTRAN = 0xF,
            DISTRIBUTE_NONE = 16,
            DISTRIBUTE_BLOCK = 17,
            DISTRIBUTE_CYCLIC = 18,
            DISTRIBUTE_DFLT_DARG = 19,
            COMBINER_NAMED = 101,
            COMBINER_DUP = 102,
            COMBINER_CONTIGUOUS = 103,
            COMBINER_VECTOR = 104,
            COMBINER_HVECTOR = 105,
            COMBINER_INDEXED = 106,
            COMBINER_HINDEXED = 107,
            COMBINER_INDEXED_BLOCK = 108,
            COMBINER_HINDEXED_BLOCK = 109,
            COMBINER_STRUCT = 110,
            COMBINER_SUBARRAY = 111,
            COMBINER_DARRAY = 112,
            COMBINER_F90_REAL = 113,
            COMBINER_F90_COMPLEX = 114,
            COMBINER_F90_INTEGER = 115,
            COMBINER_RESIZED = 116,
            COMBINER_VALUE_INDEX = 117,
            TYPECLASS_LOGICAL = 191,
            TYPECLASS_INTEGER = 192,
            TYPECLASS_REAL = 193,
            TYPECLASS_COMPLEX = 194;

    /** Communicators. */
    static final int IDENT = 201,
            CONGRUENT = 202,
            SIMILAR = 203,
            UNEQUAL = 204,
            CART = 211,
            GRAPH = 212,
            DIST_GRAPH = 213,
            COMM_TYPE_SHARED = 221,
            COMM_TYPE_HW_UNGUIDED = 222,
            COMM_TYPE_HW_GUIDED = 223,
            COMM_TYPE_RESOURCE_GUIDED = 224;

    /** Windows. */
    static final int MODE_NOCHECK = 1024,
            MODE_NOPRECEDE = 2048,
            MODE_NOPUT = 4096,
            MODE_NOSTORE = 8192,
            MODE_NOSUCCEED = 16384,
            LOCK_EXCLUSIVE = 301,
            LOCK_SHARED = 302,
            WIN_FLAVOR_CREATE = 311,
            WIN_FLAVOR_ALLOCATE = 312,
            WIN_FLAVOR_DYNAMIC = 313,
            WIN_FLAVOR_SHARED = 314,
            WIN_UNIFIED = 321,
            WIN_SEPARATE = 322;

    /** Files. */
    static final int MODE_APPEND = 1,
            MODE_CREATE = 2,
            MODE_DELETE_ON_CLOSE = 4,
            MODE_EXCL = 8,
            MODE_RDONLY = 16,
            MODE_RDWR = 32,
            MODE_SEQUENTIAL = 64,
            MODE_UNIQUE_OPEN = 128,
            MODE_WRONLY = 256,
            SEEK_CUR = 401,
            SEEK_END = 402,
            SEEK_SET = 403;

    /** The keys of predefined attributes. */
    static final int KEYVAL_INVALID = 0,
            TAG_UB = 501,
            IO = 502,
            HOST = 503,
            WTIME_IS_GLOBAL = 504,
            APPNUM = 505,
            LASTUSEDCODE = 506,
            UNIVERSE_SIZE = 507,
            WIN_BASE = 601,
            WIN_DISP_UNIT = 602,
            WIN_SIZE = 603,
            WIN_CREATE_FLAVOR = 604,
            WIN_MODEL = 605;

    @Enumeration("MPI_T_cb_safety")
    static final int T_CB_REQUIRE_NONE = 0x00,
            T_CB_REQUIRE_MPI_RESTRICTED = 0x03,
            T_CB_REQUIRE_THREAD_SAFE = 0x0F,
            T_CB_REQUIRE_ASYNC_SIGNAL_SAFE = 0x3F;
    @Enumeration("MPI_T_source_order")
    static final int T_SOURCE_ORDERED = 1, T_SOURCE_UNORDERED = 2;

    /** The tool interface. */
    static final int T_ERR_CANNOT_INIT = 1001,
            T_ERR_NOT_ACCESSIBLE = 1002,
            T_ERR_NOT_INITIALIZED = 1003,
            T_ERR_NOT_SUPPORTED = 1004,
            T_ERR_MEMORY = 1005,
            T_ERR_INVALID = 1006,
            T_ERR_INVALID_INDEX = 1007,
            T_ERR_INVALID_ITEM = 1008,
            T_ERR_INVALID_SESSION = 1009,
            T_ERR_INVALID_HANDLE = 1010,
            T_ERR_INVALID_NAME = 1011,
            T_ERR_OUT_OF_HANDLES = 1012,
            T_ERR_OUT_OF_SESSIONS = 1013,
            T_ERR_CVAR_SET_NOT_NOW = 1014,
            T_ERR_CVAR_SET_NEVER = 1015,
            T_ERR_PVAR_NO_WRITE = 1016,
            T_ERR_PVAR_NO_STARTSTOP = 1017,
            T_ERR_PVAR_NO_ATOMIC = 1018,
            T_VERBOSITY_USER_BASIC = 0x09,
            T_VERBOSITY_USER_DETAIL = 0x0a,
            T_VERBOSITY_USER_ALL = 0x0c,
            T_VERBOSITY_TUNER_BASIC = 0x11,
            T_VERBOSITY_TUNER_DETAIL = 0x12,
            T_VERBOSITY_TUNER_ALL = 0x14,
            T_VERBOSITY_MPIDEV_BASIC = 0x21,
            T_VERBOSITY_MPIDEV_DETAIL = 0x22,
            T_VERBOSITY_MPIDEV_ALL = 0x24,
            T_BIND_NO_OBJECT = 1,
            T_BIND_MPI_COMM = 2,
            T_BIND_MPI_DATATYPE = 3,
            T_BIND_MPI_ERRHANDLER = 4,
            T_BIND_MPI_FILE = 5,
            T_BIND_MPI_GROUP = 6,
            T_BIND_MPI_OP = 7,
            T_BIND_MPI_REQUEST = 8,
            T_BIND_MPI_WIN = 9,
            T_BIND_MPI_MESSAGE = 10,
            T_BIND_MPI_INFO = 11,
            T_BIND_MPI_SESSION = 12,
            T_SCOPE_CONSTANT = 1,
            T_SCOPE_READONLY = 2,
            T_SCOPE_LOCAL = 3,
            T_SCOPE_GROUP = 4,
            T_SCOPE_GROUP_EQ = 5,
            T_SCOPE_ALL = 6,
            T_SCOPE_ALL_EQ = 7,
            T_PVAR_CLASS_STATE = 1,
            T_PVAR_CLASS_LEVEL = 2,
            T_PVAR_CLASS_SIZE = 3,
            T_PVAR_CLASS_PERCENTAGE = 4,
            T_PVAR_CLASS_HIGHWATERMARK = 5,
            T_PVAR_CLASS_LOWWATERMARK = 6,
            T_PVAR_CLASS_COUNTER = 7,
            T_PVAR_CLASS_AGGREGATE = 8,
            T_PVAR_CLASS_TIMER = 9,
            T_PVAR_CLASS_GENERIC = 10;

    @Typed("MPI_Op")
    static final long OP_NULL = 0x20;

    @Typed("MPI_Comm")
    static final long COMM_NULL = 0x100, COMM_WORLD = 0x101, COMM_SELF = 0x102;
    @Typed("MPI_Group")
    static final long GROUP_NULL = 0x108, GROUP_EMPTY = 0x109;

    @Typed("MPI_Win")
    static final long WIN_NULL = 0x110;

    @Typed("MPI_File")
    static final long FILE_NULL = 0x118;

    @Typed("MPI_Session")
    static final long SESSION_NULL = 0x120;

    @Typed("MPI_Message")
    static final long MESSAGE_NULL = 0x128, MESSAGE_NO_PROC = 0x129;
    @Typed("MPI_Info")
    static final long INFO_NULL = 0x130, INFO_ENV = 0x131;
    @Typed("MPI_Errhandler")
    static final long ERRHANDLER_NULL = 0x140, ERRORS_ARE_FATAL = 0x141, ERRORS_ABORT = 0x142, ERRORS_RETURN = 0x143;

    @Typed("MPI_Request")
    static final long REQUEST_NULL = 0x180;

    @Typed("MPI_Datatype")
    static final long DATATYPE_NULL = 0x200;

    @Typed("void*")
    static final long BOTTOM = 0, IN_PLACE = 1, BUFFER_AUTOMATIC = 2;

    @Typed("char**")
    static final long ARGV_NULL = 0;

    @Typed("char***")
    static final long ARGVS_NULL = 0;

    @Typed("int*")
    static final long ERRCODES_IGNORE = 0, UNWEIGHTED = 10, WEIGHTS_EMPTY = 11;
    @Typed("MPI_Status*")
    static final long STATUS_IGNORE = 0, STATUSES_IGNORE = 0;

    @Typed("MPI_Offset")
    static final long DISPLACEMENT_CURRENT = -1;

    @Typed("MPI_Copy_function*")
    static final long NULL_COPY_FN = 0x0, DUP_FN = 0x1;

    @Typed("MPI_Delete_function*")
    static final long NULL_DELETE_FN = 0x0;

    @Typed("MPI_Comm_copy_attr_function*")
    static final long COMM_NULL_COPY_FN = 0x0, COMM_DUP_FN = 0x1;

    @Typed("MPI_Comm_delete_attr_function*")
    static final long COMM_NULL_DELETE_FN = 0x0;

    @Typed("MPI_Type_copy_attr_function*")
    static final long TYPE_NULL_COPY_FN = 0x0, TYPE_DUP_FN = 0x1;

    @Typed("MPI_Type_delete_attr_function*")
    static final long TYPE_NULL_DELETE_FN = 0x0;

    @Typed("MPI_Win_copy_attr_function*")
    static final long WIN_NULL_COPY_FN = 0x0, WIN_DUP_FN = 0x1;

    @Typed("MPI_Win_delete_attr_function*")
    static final long WIN_NULL_DELETE_FN = 0x0;

    @Typed("MPI_Datarep_conversion_function*")
    static final long CONVERSION_FN_NULL = 0x0;

    @Typed("MPI_Datarep_conversion_function_c*")
    static final long CONVERSION_FN_NULL_C = 0x0;

    @Typed("MPI_T_enum")
    static final long T_ENUM_NULL = 0;

    @Typed("MPI_T_cvar_handle")
    static final long T_CVAR_HANDLE_NULL = 0;

    @Typed("MPI_T_pvar_session")
    static final long T_PVAR_SESSION_NULL = 0;

    @Typed("MPI_T_pvar_handle")
    static final long T_PVAR_HANDLE_NULL = 0, T_PVAR_ALL_HANDLES = 1;

    private Abi() {}
}
