package io.weft.c.ucp;

import io.weft.internal.os.Struct;

/** The members of UCX's structs that the calls use. They are the same on x86-64 and AArch64. */
final class Layouts {
    static final Struct CONTEXT = new Struct("ucp_params_t", 88);
    static final Member CONTEXT_REQUEST_SIZE =
            new Member(CONTEXT.field("request_size", 16, 8), "UCP_PARAM_FIELD_REQUEST_SIZE", 1);
    static final Member CONTEXT_REQUEST_INIT =
            new Member(CONTEXT.field("request_init", 24, 8), "UCP_PARAM_FIELD_REQUEST_INIT", 2);
    static final Member CONTEXT_REQUEST_CLEANUP =
            new Member(CONTEXT.field("request_cleanup", 32, 8), "UCP_PARAM_FIELD_REQUEST_CLEANUP", 3);
    static final Member CONTEXT_MT_WORKERS_SHARED =
            new Member(CONTEXT.field("mt_workers_shared", 48, 4), "UCP_PARAM_FIELD_MT_WORKERS_SHARED", 5);
    static final Member CONTEXT_NAME = new Member(CONTEXT.field("name", 72, 8), "UCP_PARAM_FIELD_NAME", 8);

    static final Struct LIBRARY = new Struct("ucp_lib_attr_t", 16);
    static final Member LIBRARY_MAX_THREAD_LEVEL =
            new Member(LIBRARY.field("max_thread_level", 8, 4), "UCP_LIB_ATTR_FIELD_MAX_THREAD_LEVEL", 0);

    static final Struct CONTEXT_ATTR = new Struct("ucp_context_attr_t", 72);
    static final Member CONTEXT_ATTR_REQUEST_SIZE =
            new Member(CONTEXT_ATTR.field("request_size", 8, 8), "UCP_ATTR_FIELD_REQUEST_SIZE", 0);
    static final Member CONTEXT_ATTR_THREAD_MODE =
            new Member(CONTEXT_ATTR.field("thread_mode", 16, 4), "UCP_ATTR_FIELD_THREAD_MODE", 1);
    static final Member CONTEXT_ATTR_MEMORY_TYPES =
            new Member(CONTEXT_ATTR.field("memory_types", 24, 8), "UCP_ATTR_FIELD_MEMORY_TYPES", 2);
    static final Member CONTEXT_ATTR_NAME = new Member(CONTEXT_ATTR.field("name", 32, 32), "UCP_ATTR_FIELD_NAME", 3);
    static final Member CONTEXT_ATTR_DEVICE_COUNTER_SIZE =
            new Member(CONTEXT_ATTR.field("device_counter_size", 64, 8), "UCP_ATTR_FIELD_DEVICE_COUNTER_SIZE", 4);

    static final Struct WORKER = new Struct("ucp_worker_params_t", 200);
    static final Member WORKER_THREAD_MODE =
            new Member(WORKER.field("thread_mode", 8, 4), "UCP_WORKER_PARAM_FIELD_THREAD_MODE", 0);
    static final Member WORKER_EVENTS = new Member(WORKER.field("events", 144, 4), "UCP_WORKER_PARAM_FIELD_EVENTS", 2);
    static final Member WORKER_USER_DATA =
            new Member(WORKER.field("user_data", 152, 8), "UCP_WORKER_PARAM_FIELD_USER_DATA", 3);
    static final Member WORKER_EVENT_FD =
            new Member(WORKER.field("event_fd", 160, 4), "UCP_WORKER_PARAM_FIELD_EVENT_FD", 4);
    static final Member WORKER_NAME = new Member(WORKER.field("name", 176, 8), "UCP_WORKER_PARAM_FIELD_NAME", 6);
    static final Member WORKER_AM_ALIGNMENT =
            new Member(WORKER.field("am_alignment", 184, 8), "UCP_WORKER_PARAM_FIELD_AM_ALIGNMENT", 7);
    static final Member WORKER_CLIENT_ID =
            new Member(WORKER.field("client_id", 192, 8), "UCP_WORKER_PARAM_FIELD_CLIENT_ID", 8);

    static final Struct WORKER_ATTR = new Struct("ucp_worker_attr_t", 80);
    static final Member WORKER_ATTR_THREAD_MODE =
            new Member(WORKER_ATTR.field("thread_mode", 8, 4), "UCP_WORKER_ATTR_FIELD_THREAD_MODE", 0);
    static final Member WORKER_ATTR_ADDRESS =
            new Member(WORKER_ATTR.field("address", 16, 8), "UCP_WORKER_ATTR_FIELD_ADDRESS", 1);
    static final Member WORKER_ATTR_ADDRESS_LENGTH =
            new Member(WORKER_ATTR.field("address_length", 24, 8), "UCP_WORKER_ATTR_FIELD_ADDRESS", 1);
    static final Member WORKER_ATTR_MAX_AM_HEADER =
            new Member(WORKER_ATTR.field("max_am_header", 32, 8), "UCP_WORKER_ATTR_FIELD_MAX_AM_HEADER", 3);
    static final Member WORKER_ATTR_NAME =
            new Member(WORKER_ATTR.field("name", 40, 32), "UCP_WORKER_ATTR_FIELD_NAME", 4);
    static final Member WORKER_ATTR_MAX_DEBUG_STRING =
            new Member(WORKER_ATTR.field("max_debug_string", 72, 8), "UCP_WORKER_ATTR_FIELD_MAX_INFO_STRING", 5);

    static final Struct ADDRESS_ATTR = new Struct("ucp_worker_address_attr_t", 16);
    static final Member ADDRESS_ATTR_WORKER_UID =
            new Member(ADDRESS_ATTR.field("worker_uid", 8, 8), "UCP_WORKER_ADDRESS_ATTR_FIELD_UID", 0);

    static final Struct LISTENER = new Struct("ucp_listener_params_t", 56);
    static final Member LISTENER_SOCKADDR =
            new Member(LISTENER.field("sockaddr.addr", 8, 8), "UCP_LISTENER_PARAM_FIELD_SOCK_ADDR", 0);
    static final Member LISTENER_ACCEPT_HANDLER_CB =
            new Member(LISTENER.field("accept_handler.cb", 24, 8), "UCP_LISTENER_PARAM_FIELD_ACCEPT_HANDLER", 1);
    static final Member LISTENER_ACCEPT_HANDLER_ARG =
            new Member(LISTENER.field("accept_handler.arg", 32, 8), "UCP_LISTENER_PARAM_FIELD_ACCEPT_HANDLER", 1);
    static final Member LISTENER_CONN_HANDLER_CB =
            new Member(LISTENER.field("conn_handler.cb", 40, 8), "UCP_LISTENER_PARAM_FIELD_CONN_HANDLER", 2);
    static final Member LISTENER_CONN_HANDLER_ARG =
            new Member(LISTENER.field("conn_handler.arg", 48, 8), "UCP_LISTENER_PARAM_FIELD_CONN_HANDLER", 2);

    static final Struct LISTENER_ATTR = new Struct("ucp_listener_attr_t", 136);
    static final Member LISTENER_ATTR_SOCKADDR =
            new Member(LISTENER_ATTR.field("sockaddr", 8, 128), "UCP_LISTENER_ATTR_FIELD_SOCKADDR", 0);

    static final Struct CLIENT_ATTR = new Struct("ucp_conn_request_attr_t", 144);
    static final Member CLIENT_ATTR_CLIENT_ADDRESS =
            new Member(CLIENT_ATTR.field("client_address", 8, 128), "UCP_CONN_REQUEST_ATTR_FIELD_CLIENT_ADDR", 0);
    static final Member CLIENT_ATTR_CLIENT_ID =
            new Member(CLIENT_ATTR.field("client_id", 136, 8), "UCP_CONN_REQUEST_ATTR_FIELD_CLIENT_ID", 1);

    static final Struct EP = new Struct("ucp_ep_params_t", 104);
    static final Member EP_ADDRESS = new Member(EP.field("address", 8, 8), "UCP_EP_PARAM_FIELD_REMOTE_ADDRESS", 0);
    static final Member EP_ERR_MODE =
            new Member(EP.field("err_mode", 16, 4), "UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE", 1);
    static final Member EP_ERR_HANDLER_CB =
            new Member(EP.field("err_handler.cb", 24, 8), "UCP_EP_PARAM_FIELD_ERR_HANDLER", 2);
    static final Member EP_ERR_HANDLER_ARG =
            new Member(EP.field("err_handler.arg", 32, 8), "UCP_EP_PARAM_FIELD_ERR_HANDLER", 2);
    static final Member EP_USER_DATA = new Member(EP.field("user_data", 40, 8), "UCP_EP_PARAM_FIELD_USER_DATA", 3);
    static final Member EP_FLAGS = new Member(EP.field("flags", 48, 4), "UCP_EP_PARAM_FIELD_FLAGS", 5);
    static final Member EP_SOCKADDR = new Member(EP.field("sockaddr.addr", 56, 8), "UCP_EP_PARAM_FIELD_SOCK_ADDR", 4);
    static final Member EP_CONN_REQUEST =
            new Member(EP.field("conn_request", 72, 8), "UCP_EP_PARAM_FIELD_CONN_REQUEST", 6);
    static final Member EP_NAME = new Member(EP.field("name", 80, 8), "UCP_EP_PARAM_FIELD_NAME", 7);

    static final Struct EP_ATTR = new Struct("ucp_ep_attr_t", 328);
    static final Member EP_ATTR_NAME = new Member(EP_ATTR.field("name", 8, 32), "UCP_EP_ATTR_FIELD_NAME", 0);
    static final Member EP_ATTR_LOCAL_SOCKADDR =
            new Member(EP_ATTR.field("local_sockaddr", 40, 128), "UCP_EP_ATTR_FIELD_LOCAL_SOCKADDR", 1);
    static final Member EP_ATTR_REMOTE_SOCKADDR =
            new Member(EP_ATTR.field("remote_sockaddr", 168, 128), "UCP_EP_ATTR_FIELD_REMOTE_SOCKADDR", 2);
    static final Member EP_ATTR_ENTRIES =
            new Member(EP_ATTR.field("transports.entries", 296, 8), "UCP_EP_ATTR_FIELD_TRANSPORTS", 3);
    static final Member EP_ATTR_NUM_ENTRIES =
            new Member(EP_ATTR.field("transports.num_entries", 304, 4), "UCP_EP_ATTR_FIELD_TRANSPORTS", 3);
    static final Member EP_ATTR_ENTRY_SIZE =
            new Member(EP_ATTR.field("transports.entry_size", 312, 8), "UCP_EP_ATTR_FIELD_TRANSPORTS", 3);
    static final Member EP_ATTR_USER_DATA =
            new Member(EP_ATTR.field("user_data", 320, 8), "UCP_EP_ATTR_FIELD_USER_DATA", 4);

    static final Struct TRANSPORT = new Struct("ucp_transport_entry_t", 16);
    static final Struct.Field TRANSPORT_NAME = TRANSPORT.field("transport_name", 0, 8);
    static final Struct.Field TRANSPORT_DEVICE_NAME = TRANSPORT.field("device_name", 8, 8);

    static final Struct OP = new Struct("ucp_request_param_t", 96);
    static final Struct.Field OP_ATTR_MASK = OP.field("op_attr_mask", 0, 4);
    static final Member OP_FLAGS = new Member(OP.field("flags", 4, 4), "UCP_OP_ATTR_FIELD_FLAGS", 4);
    static final Member OP_REQUEST = new Member(OP.field("request", 8, 8), "UCP_OP_ATTR_FIELD_REQUEST", 0);
    static final Member OP_CB = new Member(OP.field("cb", 16, 8), "UCP_OP_ATTR_FIELD_CALLBACK", 1);
    static final Member OP_DATATYPE = new Member(OP.field("datatype", 24, 8), "UCP_OP_ATTR_FIELD_DATATYPE", 3);
    static final Member OP_USER_DATA = new Member(OP.field("user_data", 32, 8), "UCP_OP_ATTR_FIELD_USER_DATA", 2);
    static final Member OP_REPLY_BUFFER =
            new Member(OP.field("reply_buffer", 40, 8), "UCP_OP_ATTR_FIELD_REPLY_BUFFER", 5);
    static final Member OP_MEMORY_TYPE = new Member(OP.field("memory_type", 48, 4), "UCP_OP_ATTR_FIELD_MEMORY_TYPE", 6);
    static final Member OP_RECV_INFO = new Member(OP.field("recv_info", 56, 8), "UCP_OP_ATTR_FIELD_RECV_INFO", 7);

    static final Struct REQUEST_ATTR = new Struct("ucp_request_attr_t", 32);
    static final Member REQUEST_ATTR_DEBUG_STRING =
            new Member(REQUEST_ATTR.field("debug_string", 8, 8), "UCP_REQUEST_ATTR_FIELD_INFO_STRING", 0);
    static final Member REQUEST_ATTR_DEBUG_STRING_SIZE =
            new Member(REQUEST_ATTR.field("debug_string_size", 16, 8), "UCP_REQUEST_ATTR_FIELD_INFO_STRING_SIZE", 1);
    static final Member REQUEST_ATTR_STATUS =
            new Member(REQUEST_ATTR.field("status", 24, 1), "UCP_REQUEST_ATTR_FIELD_STATUS", 2);
    static final Member REQUEST_ATTR_MEM_TYPE =
            new Member(REQUEST_ATTR.field("mem_type", 28, 4), "UCP_REQUEST_ATTR_FIELD_MEM_TYPE", 3);

    static final Struct INFO = new Struct("ucp_tag_recv_info_t", 16);
    static final Struct.Field INFO_SENDER_TAG = INFO.field("sender_tag", 0, 8);
    static final Struct.Field INFO_LENGTH = INFO.field("length", 8, 8);

    static final Struct POLL = new Struct("ucp_stream_poll_ep_t", 40);
    static final Struct.Field POLL_EP = POLL.field("ep", 0, 8);
    static final Struct.Field POLL_USER_DATA = POLL.field("user_data", 8, 8);
    static final Struct.Field POLL_FLAGS = POLL.field("flags", 16, 4);

    static final Struct HANDLER = new Struct("ucp_am_handler_param_t", 32);
    static final Member HANDLER_ID = new Member(HANDLER.field("id", 8, 4), "UCP_AM_HANDLER_PARAM_FIELD_ID", 0);
    static final Member HANDLER_CB = new Member(HANDLER.field("cb", 16, 8), "UCP_AM_HANDLER_PARAM_FIELD_CB", 2);
    static final Member HANDLER_ARG = new Member(HANDLER.field("arg", 24, 8), "UCP_AM_HANDLER_PARAM_FIELD_ARG", 3);

    static final Struct AM = new Struct("ucp_am_recv_param_t", 16);
    static final Struct.Field AM_RECV_ATTR = AM.field("recv_attr", 0, 8);
    static final Struct.Field AM_REPLY_EP = AM.field("reply_ep", 8, 8);

    static final Struct MAP = new Struct("ucp_mem_map_params_t", 48);
    static final Member MAP_ADDRESS = new Member(MAP.field("address", 8, 8), "UCP_MEM_MAP_PARAM_FIELD_ADDRESS", 0);
    static final Member MAP_LENGTH = new Member(MAP.field("length", 16, 8), "UCP_MEM_MAP_PARAM_FIELD_LENGTH", 1);
    static final Member MAP_FLAGS = new Member(MAP.field("flags", 24, 4), "UCP_MEM_MAP_PARAM_FIELD_FLAGS", 2);
    static final Member MAP_PROT = new Member(MAP.field("prot", 28, 4), "UCP_MEM_MAP_PARAM_FIELD_PROT", 3);
    static final Member MAP_MEMORY_TYPE =
            new Member(MAP.field("memory_type", 32, 4), "UCP_MEM_MAP_PARAM_FIELD_MEMORY_TYPE", 4);
    static final Member MAP_EXPORTED_MEMH_BUFFER =
            new Member(MAP.field("exported_memh_buffer", 40, 8), "UCP_MEM_MAP_PARAM_FIELD_EXPORTED_MEMH_BUFFER", 5);

    static final Struct MEMORY_ATTR = new Struct("ucp_mem_attr_t", 32);
    static final Member MEMORY_ATTR_ADDRESS =
            new Member(MEMORY_ATTR.field("address", 8, 8), "UCP_MEM_ATTR_FIELD_ADDRESS", 0);
    static final Member MEMORY_ATTR_LENGTH =
            new Member(MEMORY_ATTR.field("length", 16, 8), "UCP_MEM_ATTR_FIELD_LENGTH", 1);
    static final Member MEMORY_ATTR_MEM_TYPE =
            new Member(MEMORY_ATTR.field("mem_type", 24, 4), "UCP_MEM_ATTR_FIELD_MEM_TYPE", 2);

    static final Struct PACK = new Struct("ucp_memh_pack_params_t", 16);
    static final Member PACK_FLAGS = new Member(PACK.field("flags", 8, 8), "UCP_MEMH_PACK_PARAM_FIELD_FLAGS", 0);

    static final Struct IOV = new Struct("ucp_dt_iov_t", 16);
    static final Struct.Field IOV_BUFFER = IOV.field("buffer", 0, 8);
    static final Struct.Field IOV_LENGTH = IOV.field("length", 8, 8);

    static final Struct GENERIC = new Struct("ucp_generic_dt_ops_t", 48);
    static final Struct.Field GENERIC_START_PACK = GENERIC.field("start_pack", 0, 8);
    static final Struct.Field GENERIC_START_UNPACK = GENERIC.field("start_unpack", 8, 8);
    static final Struct.Field GENERIC_PACKED_SIZE = GENERIC.field("packed_size", 16, 8);
    static final Struct.Field GENERIC_PACK = GENERIC.field("pack", 24, 8);
    static final Struct.Field GENERIC_UNPACK = GENERIC.field("unpack", 32, 8);
    static final Struct.Field GENERIC_FINISH = GENERIC.field("finish", 40, 8);

    static final Struct DATATYPE_ATTR = new Struct("ucp_datatype_attr_t", 32);
    static final Member DATATYPE_ATTR_PACKED_SIZE =
            new Member(DATATYPE_ATTR.field("packed_size", 8, 8), "UCP_DATATYPE_ATTR_FIELD_PACKED_SIZE", 0);
    static final Member DATATYPE_ATTR_BUFFER =
            new Member(DATATYPE_ATTR.field("buffer", 16, 8), "UCP_DATATYPE_ATTR_FIELD_BUFFER", 1);
    static final Member DATATYPE_ATTR_COUNT =
            new Member(DATATYPE_ATTR.field("count", 24, 8), "UCP_DATATYPE_ATTR_FIELD_COUNT", 2);

    private Layouts() {}
}
