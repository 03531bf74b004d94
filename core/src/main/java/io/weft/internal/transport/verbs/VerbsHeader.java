package io.weft.internal.transport.verbs;

import io.weft.internal.os.Struct;
import io.weft.internal.os.Struct.Field;

/** What Weft uses of infiniband/verbs.h and errno.h. A test has the C compiler check every constant and field here. */
public final class VerbsHeader {
    static final int ENOMEM = 12;
    public static final int IBV_PORT_ACTIVE = 4;
    public static final int IBV_LINK_LAYER_ETHERNET = 2;
    public static final int IBV_QPF_GRH_REQUIRED = 1;
    public static final int IBV_GID_TYPE_ROCE_V2 = 2;
    public static final int IBV_MTU_256 = 1;
    public static final int IBV_MTU_4096 = 5;
    public static final int IBV_ATOMIC_NONE = 0;
    public static final int IBV_ATOMIC_GLOB = 2;
    public static final int IBV_ACCESS_LOCAL_WRITE = 1;
    public static final int IBV_ACCESS_REMOTE_WRITE = 2;
    public static final int IBV_ACCESS_REMOTE_READ = 4;
    public static final int IBV_ACCESS_REMOTE_ATOMIC = 8;
    public static final int IBV_QPT_RC = 2;
    public static final int IBV_QPT_UD = 4;
    public static final int IBV_QPS_INIT = 1;
    public static final int IBV_QPS_RTR = 2;
    public static final int IBV_QPS_RTS = 3;
    public static final int IBV_QPS_ERR = 6;
    public static final int IBV_QP_STATE = 1;
    public static final int IBV_QP_ACCESS_FLAGS = 8;
    public static final int IBV_QP_PKEY_INDEX = 16;
    public static final int IBV_QP_PORT = 32;
    public static final int IBV_QP_QKEY = 64;
    public static final int IBV_QP_AV = 128;
    public static final int IBV_QP_PATH_MTU = 256;
    public static final int IBV_QP_TIMEOUT = 512;
    public static final int IBV_QP_RETRY_CNT = 1024;
    public static final int IBV_QP_RNR_RETRY = 2048;
    public static final int IBV_QP_RQ_PSN = 4096;
    public static final int IBV_QP_MAX_QP_RD_ATOMIC = 8192;
    public static final int IBV_QP_MIN_RNR_TIMER = 32768;
    public static final int IBV_QP_SQ_PSN = 65536;
    public static final int IBV_QP_MAX_DEST_RD_ATOMIC = 131072;
    public static final int IBV_QP_DEST_QPN = 1048576;
    public static final int IBV_WR_RDMA_WRITE = 0;
    public static final int IBV_WR_SEND = 2;
    public static final int IBV_WR_SEND_WITH_IMM = 3;
    public static final int IBV_WR_RDMA_READ = 4;
    public static final int IBV_WR_ATOMIC_CMP_AND_SWP = 5;
    public static final int IBV_WR_ATOMIC_FETCH_AND_ADD = 6;
    public static final int IBV_SEND_FENCE = 1;
    public static final int IBV_SEND_SIGNALED = 2;
    public static final int IBV_SEND_INLINE = 8;
    public static final int IBV_WC_SUCCESS = 0;
    public static final int IBV_WC_WR_FLUSH_ERR = 5;
    public static final int IBV_WC_REM_INV_REQ_ERR = 9;
    public static final int IBV_WC_REM_ACCESS_ERR = 10;

    private VerbsHeader() {}

    static final class Context {
        static final Struct STRUCT = new Struct("ibv_context", 328);
        static final Field POLL_CQ = STRUCT.field("ops.poll_cq", 96, 8);
        static final Field REQUEST_NOTIFICATION = STRUCT.field("ops.req_notify_cq", 104, 8);
        static final Field POST_SEND = STRUCT.field("ops.post_send", 208, 8);
        static final Field POST_RECEIVE = STRUCT.field("ops.post_recv", 216, 8);

        private Context() {}
    }

    static final class DeviceAttributes {
        static final Struct STRUCT = new Struct("ibv_device_attr", 232);
        static final Field MOST_READS_SERVED = STRUCT.field("max_qp_rd_atom", 144, 4);
        static final Field MOST_READS_STARTED = STRUCT.field("max_qp_init_rd_atom", 156, 4);
        static final Field ATOMICS = STRUCT.field("atomic_cap", 164, 4);
        static final Field PORTS = STRUCT.field("phys_port_cnt", 227, 1);

        private DeviceAttributes() {}
    }

    static final class PortAttributes {
        static final Struct STRUCT = new Struct("ibv_port_attr", 52);
        static final Field STATE = STRUCT.field("state", 0, 4);
        static final Field MTU = STRUCT.field("active_mtu", 8, 4);
        static final Field GIDS = STRUCT.field("gid_tbl_len", 12, 4);
        static final Field LARGEST_MESSAGE = STRUCT.field("max_msg_sz", 20, 4);
        static final Field PARTITION_KEYS = STRUCT.field("pkey_tbl_len", 32, 2);
        static final Field LID = STRUCT.field("lid", 34, 2);
        static final Field WIDTH = STRUCT.field("active_width", 43, 1);
        static final Field SPEED = STRUCT.field("active_speed", 44, 1);
        static final Field LINK_LAYER = STRUCT.field("link_layer", 46, 1);
        static final Field FLAGS = STRUCT.field("flags", 47, 1);

        private PortAttributes() {}
    }

    static final class GidEntry {
        static final Struct STRUCT = new Struct("ibv_gid_entry", 32);
        static final Field GID = STRUCT.field("gid", 0, 16);
        static final Field TYPE = STRUCT.field("gid_type", 24, 4);

        private GidEntry() {}
    }

    static final class MemoryRegion {
        static final Struct STRUCT = new Struct("ibv_mr", 48);
        static final Field LOCAL_KEY = STRUCT.field("lkey", 36, 4);
        static final Field REMOTE_KEY = STRUCT.field("rkey", 40, 4);

        private MemoryRegion() {}
    }

    static final class Channel {
        static final Struct STRUCT = new Struct("ibv_comp_channel", 16);
        static final Field DESCRIPTOR = STRUCT.field("fd", 8, 4);

        private Channel() {}
    }

    static final class Completion {
        static final Struct STRUCT = new Struct("ibv_wc", 48);
        static final Field ID = STRUCT.field("wr_id", 0, 8);
        static final Field STATUS = STRUCT.field("status", 8, 4);
        static final Field BYTES = STRUCT.field("byte_len", 20, 4);
        static final Field IMMEDIATE = STRUCT.field("imm_data", 24, 4);
        static final Field PAIR = STRUCT.field("qp_num", 28, 4);
        static final Field SOURCE_PAIR = STRUCT.field("src_qp", 32, 4);

        private Completion() {}
    }

    static final class RoutingHeader {
        static final Struct STRUCT = new Struct("ibv_grh", 40);

        private RoutingHeader() {}
    }

    static final class Path {
        static final Struct STRUCT = new Struct("ibv_ah_attr", 32);
        static final Field GID = STRUCT.field("grh.dgid", 0, 16);
        static final Field OWN_GID_INDEX = STRUCT.field("grh.sgid_index", 20, 1);
        static final Field HOP_LIMIT = STRUCT.field("grh.hop_limit", 21, 1);
        static final Field TRAFFIC_CLASS = STRUCT.field("grh.traffic_class", 22, 1);
        static final Field LID = STRUCT.field("dlid", 24, 2);
        static final Field SERVICE_LEVEL = STRUCT.field("sl", 26, 1);
        static final Field IS_GLOBAL = STRUCT.field("is_global", 29, 1);
        static final Field PORT = STRUCT.field("port_num", 30, 1);

        private Path() {}
    }

    static final class PairInitAttributes {
        static final Struct STRUCT = new Struct("ibv_qp_init_attr", 64);
        static final Field SEND_CQ = STRUCT.field("send_cq", 8, 8);
        static final Field RECEIVE_CQ = STRUCT.field("recv_cq", 16, 8);
        static final Field SEND_DEPTH = STRUCT.field("cap.max_send_wr", 32, 4);
        static final Field RECEIVE_DEPTH = STRUCT.field("cap.max_recv_wr", 36, 4);
        static final Field MAX_SEND_SGE = STRUCT.field("cap.max_send_sge", 40, 4);
        static final Field MAX_RECEIVE_SGE = STRUCT.field("cap.max_recv_sge", 44, 4);
        static final Field INLINE_BYTES = STRUCT.field("cap.max_inline_data", 48, 4);
        static final Field TYPE = STRUCT.field("qp_type", 52, 4);

        private PairInitAttributes() {}
    }

    static final class Pair {
        static final Struct STRUCT = new Struct("ibv_qp", 160);
        static final Field NUMBER = STRUCT.field("qp_num", 52, 4);

        private Pair() {}
    }

    static final class PairAttributes {
        static final Struct STRUCT = new Struct("ibv_qp_attr", 144);
        static final Field STATE = STRUCT.field("qp_state", 0, 4);
        static final Field MTU = STRUCT.field("path_mtu", 8, 4);
        static final Field QUEUE_KEY = STRUCT.field("qkey", 16, 4);
        static final Field RECEIVE_SEQUENCE = STRUCT.field("rq_psn", 20, 4);
        static final Field SEND_SEQUENCE = STRUCT.field("sq_psn", 24, 4);
        static final Field PEER_NUMBER = STRUCT.field("dest_qp_num", 28, 4);
        static final Field ACCESS = STRUCT.field("qp_access_flags", 32, 4);
        static final Field PATH = STRUCT.field("ah_attr", 56, 32);
        static final Field PARTITION_INDEX = STRUCT.field("pkey_index", 120, 2);
        static final Field READS_STARTED = STRUCT.field("max_rd_atomic", 126, 1);
        static final Field READS_SERVED = STRUCT.field("max_dest_rd_atomic", 127, 1);
        static final Field RNR_TIMER = STRUCT.field("min_rnr_timer", 128, 1);
        static final Field PORT = STRUCT.field("port_num", 129, 1);
        static final Field TIMEOUT = STRUCT.field("timeout", 130, 1);
        static final Field RETRIES = STRUCT.field("retry_cnt", 131, 1);
        static final Field RNR_RETRIES = STRUCT.field("rnr_retry", 132, 1);

        private PairAttributes() {}
    }

    static final class ScatterGatherEntry {
        static final Struct STRUCT = new Struct("ibv_sge", 16);
        static final Field ADDRESS = STRUCT.field("addr", 0, 8);
        static final Field BYTES = STRUCT.field("length", 8, 4);
        static final Field KEY = STRUCT.field("lkey", 12, 4);

        private ScatterGatherEntry() {}
    }

    static final class SendRequest {
        static final Struct STRUCT = new Struct("ibv_send_wr", 128);
        static final Field ID = STRUCT.field("wr_id", 0, 8);
        static final Field SG_LIST = STRUCT.field("sg_list", 16, 8);
        static final Field SG_COUNT = STRUCT.field("num_sge", 24, 4);
        static final Field OPCODE = STRUCT.field("opcode", 28, 4);
        static final Field FLAGS = STRUCT.field("send_flags", 32, 4);
        static final Field IMMEDIATE = STRUCT.field("imm_data", 36, 4);
        static final Field REMOTE_ADDRESS = STRUCT.field("wr.rdma.remote_addr", 40, 8);
        static final Field REMOTE_KEY = STRUCT.field("wr.rdma.rkey", 48, 4);
        static final Field WORD_ADDRESS = STRUCT.field("wr.atomic.remote_addr", 40, 8);
        static final Field WORD_OPERAND = STRUCT.field("wr.atomic.compare_add", 48, 8);
        static final Field WORD_SWAP = STRUCT.field("wr.atomic.swap", 56, 8);
        static final Field WORD_KEY = STRUCT.field("wr.atomic.rkey", 64, 4);
        static final Field PATH = STRUCT.field("wr.ud.ah", 40, 8);
        static final Field PEER_NUMBER = STRUCT.field("wr.ud.remote_qpn", 48, 4);
        static final Field QUEUE_KEY = STRUCT.field("wr.ud.remote_qkey", 52, 4);

        private SendRequest() {}
    }

    static final class ReceiveRequest {
        static final Struct STRUCT = new Struct("ibv_recv_wr", 32);
        static final Field ID = STRUCT.field("wr_id", 0, 8);
        static final Field SG_LIST = STRUCT.field("sg_list", 16, 8);
        static final Field SG_COUNT = STRUCT.field("num_sge", 24, 4);

        private ReceiveRequest() {}
    }
}
