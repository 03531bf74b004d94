package io.weft.c.ucp;

/** The constants of UCX's and the system's headers that the calls need. */
final class Constants {
    static final int UCP_OP_ATTR_FLAG_NO_IMM_CMPL = 0x10000;
    static final int UCP_OP_ATTR_FLAG_FORCE_IMM_CMPL = 0x40000;
    static final int UCP_WAKEUP_EDGE = 0x10000;
    static final int UCP_EP_PARAMS_FLAGS_SEND_CLIENT_ID = 4;
    static final int UCP_EP_CLOSE_FLAG_FORCE = 1;
    static final int UCP_EP_CLOSE_MODE_FORCE = 0;
    static final int UCP_ERR_HANDLING_MODE_NONE = 0;
    static final int UCP_STREAM_RECV_FLAG_WAITALL = 1;
    static final int UCP_CB_PARAM_FLAG_DATA = 1;
    static final int UCP_MEM_MAP_ALLOCATE = 2;
    static final int UCP_MEM_MAP_FIXED = 4;
    static final int UCP_MEM_MAP_PROT_REMOTE_WRITE = 0x200;
    static final int UCP_MEMH_PACK_FLAG_EXPORT = 1;
    static final int UCP_DATATYPE_CONTIG = 0;
    static final int UCP_DATATYPE_IOV = 2;
    static final int UCP_DATATYPE_GENERIC = 7;
    static final int UCP_DATATYPE_SHIFT = 3;
    static final int UCP_DATATYPE_CLASS_MASK = 7;
    static final int UCP_ATOMIC_OP_ADD = 0;
    static final int UCP_ATOMIC_OP_SWAP = 1;
    static final int UCP_ATOMIC_OP_CSWAP = 2;
    static final int UCP_ATOMIC_OP_AND = 3;
    static final int UCP_ATOMIC_OP_OR = 4;
    static final int UCP_ATOMIC_OP_XOR = 5;
    static final int UCP_ATOMIC_POST_OP_ADD = 0;
    static final int UCP_ATOMIC_POST_OP_AND = 1;
    static final int UCP_ATOMIC_POST_OP_OR = 2;
    static final int UCP_ATOMIC_POST_OP_XOR = 3;
    static final int UCS_THREAD_MODE_SINGLE = 0;
    static final int UCS_THREAD_MODE_MULTI = 2;
    static final int UCS_CONFIG_PRINT_CONFIG = 1;
    static final int UCS_CONFIG_PRINT_HEADER = 2;
    static final int AF_INET = 2;
    static final int AF_INET6 = 10;

    private Constants() {}
}
