/*
 * Uses each family of UCP's functions between two contexts of one process. With an argument it leaves out what only Weft does, and then
 * passes on UCX too, given UCX_FENCE_MODE=weak.
 */
#include <poll.h>
#include <pthread.h>
#include <sys/epoll.h>

#include "ucp_support.h"

enum { LONG = 300000, MARK = 77 };

static ucp_context_h contexts[2];
static ucp_ep_h there, back;
static unsigned char out[LONG], in[LONG];
static int requests_alive, epoll_set;

static void init_request(void *request) {
    *(int *) request = MARK;
    requests_alive++;
}

static void clean_request(void *request) {
    requests_alive--;
}

static ucp_ep_h connect_to(ucp_worker_h from, ucp_worker_h to) {
    ucp_address_t *address;
    size_t bytes;
    ucp_ep_h ep;
    OK(ucp_worker_get_address(to, &address, &bytes));
    OK(ucp_ep_create(from, &(ucp_ep_params_t) {UCP_EP_PARAM_FIELD_REMOTE_ADDRESS, address}, &ep));
    ucp_worker_release_address(to, address);
    return ep;
}

static void start(void) {
    ucp_params_t params = {
        UCP_PARAM_FIELD_FEATURES | UCP_PARAM_FIELD_REQUEST_SIZE | UCP_PARAM_FIELD_REQUEST_INIT | UCP_PARAM_FIELD_REQUEST_CLEANUP,
        UCP_FEATURE_TAG | UCP_FEATURE_RMA | UCP_FEATURE_AMO32 | UCP_FEATURE_AMO64 | UCP_FEATURE_WAKEUP | UCP_FEATURE_STREAM | UCP_FEATURE_AM,
        sizeof(int), init_request, clean_request,
    };
    for (int i = 0; i < 2; i++) {
        ucp_config_t *config;
        OK(ucp_config_read("TEST", NULL, &config));
        OK(ucp_config_modify(config, "RNDV_THRESH", "32k"));
        OK(ucp_init(&params, config, &contexts[i]));
        ucp_config_release(config);
    }
    ucp_worker_params_t worker = {
        UCP_WORKER_PARAM_FIELD_THREAD_MODE | UCP_WORKER_PARAM_FIELD_CLIENT_ID | UCP_WORKER_PARAM_FIELD_AM_ALIGNMENT,
        UCS_THREAD_MODE_MULTI, .client_id = 42, .am_alignment = 64,
    };
    OK(ucp_worker_create(contexts[0], &worker, &workers[0]));
    OK(ucp_worker_create(contexts[1], &worker, &workers[1]));
    epoll_set = epoll_create1(0);
    worker.field_mask |= UCP_WORKER_PARAM_FIELD_EVENT_FD | UCP_WORKER_PARAM_FIELD_USER_DATA;
    worker.event_fd = epoll_set;
    worker.user_data = &epoll_set;
    OK(ucp_worker_create(contexts[1], &worker, &workers[2]));
    there = connect_to(workers[0], workers[1]);
    back = connect_to(workers[1], workers[0]);
    fill(out, LONG);
}

static void on_tagged(void *request, ucs_status_t status, const ucp_tag_recv_info_t *info, void *result) {
    OK(status);
    *(ucp_tag_recv_info_t *) result = *info;
}

static void tags(void) {
    ucp_tag_recv_info_t info = {0};
    ucp_request_param_t noting = {UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA, .cb.recv = on_tagged, .user_data = &info};
    int *receive = ucp_tag_recv_nbx(workers[1], in, LONG, 0xAB00, 0xFF00, &noting);
    EXPECT(*receive == MARK);
    ucp_dt_iov_t parts[] = {{out, 7}, {NULL, 0}, {out + 7, LONG - 7}};
    OK(finish(ucp_tag_send_nbx(there, parts, 3, 0x1234AB56, &(ucp_request_param_t) {UCP_OP_ATTR_FIELD_DATATYPE, .datatype = ucp_dt_make_iov()})));
    OK(finish(receive));
    EXPECT(info.sender_tag == 0x1234AB56 && info.length == LONG && is_filled(in, LONG));

    void *synchronous = ucp_tag_send_sync_nbx(there, out, 10, 1, &plain);
    UNTIL(ucp_tag_probe_nb(workers[1], 1, -1, 0, &info) != NULL);
    EXPECT(info.length == 10 && ucp_request_check_status(synchronous) == UCS_INPROGRESS);
    ucp_tag_message_h message = ucp_tag_probe_nb(workers[1], 1, -1, 1, &info);
    EXPECT(ucp_tag_probe_nb(workers[1], 1, -1, 0, &info) == NULL);
    EXPECT(finish(ucp_tag_msg_recv_nbx(workers[1], in, 9, message, &plain)) == UCS_ERR_MESSAGE_TRUNCATED);
    OK(finish(synchronous));

    receive = ucp_tag_recv_nbx(workers[1], in, 1, 2, -1, &plain);
    ucp_request_cancel(workers[1], receive);
    EXPECT(finish(receive) == UCS_ERR_CANCELED);

    /* A request that is freed early still gets its data, but calls no callback. */
    info.length = 0;
    in[0] = 0;
    ucp_request_free(ucp_tag_recv_nbx(workers[1], in, 1, 3, -1, &noting));
    OK(finish(ucp_tag_send_nbx(there, out + 9, 1, 3, &plain)));

    ucp_context_attr_t attributes = {UCP_ATTR_FIELD_REQUEST_SIZE};
    OK(ucp_context_query(contexts[1], &attributes));
    char *own = malloc(attributes.request_size + 8);
    OK(ucp_tag_recv_nbr(workers[1], in + 8, 5, ucp_dt_make_contig(4), 4, -1, own + attributes.request_size));
    OK(finish(ucp_tag_send_nbx(there, out, 12, 4, &plain)));
    ucp_tag_recv_info_t second;
    UNTIL(ucp_tag_recv_request_test(own + attributes.request_size, &second) == UCS_OK);
    EXPECT(second.length == 12 && is_filled(in + 8, 12) && in[0] == 9 && info.length == 0);
    free(own);
}

/* The datatype of every second byte. */
static int states;

struct state {
    unsigned char *bytes;
    size_t count;
};

static void *start_unpack(void *context, void *buffer, size_t count) {
    struct state *state = malloc(sizeof *state);
    *state = (struct state) {buffer, count};
    states++;
    return state;
}

static void *start_pack(void *context, const void *buffer, size_t count) {
    return start_unpack(context, (void *) buffer, count);
}

static size_t packed_size(void *state) {
    return ((struct state *) state)->count;
}

static size_t pack(void *state, size_t offset, void *target, size_t room) {
    size_t i = 0;
    for (; i < room && offset + i < packed_size(state); i++) {
        ((unsigned char *) target)[i] = ((struct state *) state)->bytes[2 * (offset + i)];
    }
    return i;
}

static ucs_status_t unpack(void *state, size_t offset, const void *source, size_t bytes) {
    for (size_t i = 0; i < bytes; i++) {
        ((struct state *) state)->bytes[2 * (offset + i)] = ((const unsigned char *) source)[i];
    }
    return UCS_OK;
}

static void end_state(void *state) {
    states--;
    free(state);
}

static void generic_datatypes(void) {
    ucp_request_param_t strided = {UCP_OP_ATTR_FIELD_DATATYPE};
    OK(ucp_dt_create_generic(&(ucp_generic_dt_ops_t) {start_pack, start_unpack, packed_size, pack, unpack, end_state}, NULL, &strided.datatype));
    memset(in, 255, LONG);
    void *receive = ucp_tag_recv_nbx(workers[1], in, 60, 5, -1, &strided);
    OK(finish(ucp_tag_send_nbx(there, out, 50, 5, &strided)));
    OK(finish(receive));
    for (int i = 0; i < 120; i++) {
        EXPECT(in[i] == (i % 2 == 0 && i < 100 ? i : 255));
    }
    EXPECT(states == 0);
    ucp_dt_destroy(strided.datatype);
}

static void streams(void) {
    OK(finish(ucp_stream_send_nbx(there, out, 6, &plain)));
    ucp_stream_poll_ep_t ready;
    UNTIL(ucp_stream_worker_poll(workers[1], &ready, 1, 0) == 1);
    EXPECT(ready.ep == back);
    size_t length;
    unsigned char *data = ucp_stream_recv_data_nb(back, &length);
    EXPECT(UCS_PTR_IS_PTR(data) && length == 6 && is_filled(data, 6));
    ucp_stream_data_release(back, data);
    EXPECT(ucp_stream_recv_data_nb(back, &length) == NULL);

    void *receive = ucp_stream_recv_nbx(there, in, 5, &length, &(ucp_request_param_t) {UCP_OP_ATTR_FIELD_DATATYPE, .datatype = ucp_dt_make_contig(8)});
    OK(finish(ucp_stream_send_nbx(back, out, 3, &plain)));
    OK(finish(ucp_stream_send_nbx(back, out + 3, 13, &plain)));
    UNTIL(ucp_stream_recv_request_test(receive, &length) == UCS_OK);
    EXPECT(length == 16 && is_filled(in, 16));
    ucp_request_free(receive);
}

static struct {
    void *data;
    size_t bytes;
    ucp_am_recv_param_t how;
} kept;

static ucs_status_t keep(void *arg, const void *header, size_t header_bytes, void *data, size_t bytes, const ucp_am_recv_param_t *how) {
    EXPECT(arg == &kept && header_bytes == 5 && memcmp(header, "head", 5) == 0);
    kept.data = data;
    kept.bytes = bytes;
    kept.how = *how;
    return UCS_INPROGRESS;
}

static ucs_status_t note_old(void *arg, void *data, size_t bytes, ucp_ep_h reply, unsigned flags) {
    EXPECT(is_filled(data, bytes));
    kept.bytes = bytes;
    return UCS_OK;
}

static void ignore(void *request, ucs_status_t status) {}

static void *send_active(size_t bytes, unsigned flags) {
    kept.data = NULL;
    void *send = ucp_am_send_nbx(there, 9, "head", 5, out, bytes, &(ucp_request_param_t) {UCP_OP_ATTR_FIELD_FLAGS, flags});
    UNTIL(kept.data != NULL);
    EXPECT(kept.bytes == bytes);
    return send;
}

static void active_messages(void) {
    OK(ucp_worker_set_am_recv_handler(workers[1], &(ucp_am_handler_param_t) {15, 9, UCP_AM_FLAG_WHOLE_MSG | UCP_AM_FLAG_PERSISTENT_DATA, keep, &kept}));
    size_t sizes[] = {100, LONG};
    for (int i = 0; i < 2; i++) {
        OK(finish(send_active(sizes[i], UCP_AM_SEND_FLAG_EAGER | UCP_AM_SEND_FLAG_REPLY)));
        EXPECT(kept.how.recv_attr == (UCP_AM_RECV_ATTR_FLAG_DATA | UCP_AM_RECV_ATTR_FIELD_REPLY_EP) && kept.how.reply_ep == back);
        EXPECT((uintptr_t) kept.data % 64 == 0 && is_filled(kept.data, sizes[i]));
        ucp_am_data_release(workers[1], kept.data);

        void *send = send_active(sizes[i], UCP_AM_SEND_FLAG_RNDV);
        EXPECT(kept.how.recv_attr == UCP_AM_RECV_ATTR_FLAG_RNDV);
        memset(in, 0, LONG);
        OK(finish(ucp_am_recv_data_nbx(workers[1], kept.data, in, sizes[i], &plain)));
        OK(finish(send));
        EXPECT(is_filled(in, sizes[i]));
    }
    OK(ucp_worker_set_am_handler(workers[1], 10, note_old, NULL, UCP_AM_FLAG_WHOLE_MSG));
    OK(finish(ucp_am_send_nb(there, 10, out, LONG - 1, ucp_dt_make_contig(1), ignore, 0)));
    UNTIL(kept.bytes == LONG - 1);
}

static uint64_t apply(ucp_ep_h ep, ucp_atomic_op_t op, uint64_t operand, uint64_t reply, size_t width, void *word, ucp_rkey_h key) {
    ucp_request_param_t params = {UCP_OP_ATTR_FIELD_DATATYPE | UCP_OP_ATTR_FIELD_REPLY_BUFFER, .datatype = ucp_dt_make_contig(width), .reply_buffer = &reply};
    OK(finish(ucp_atomic_op_nbx(ep, op, &operand, 1, (uintptr_t) word, key, &params)));
    return reply;
}

static void atomics(ucp_ep_h ep, uint64_t *word, ucp_rkey_h key) {
    for (size_t width = 4; width <= 8; width += 4) {
        uint64_t top = 1ull << (8 * width - 1);
        *word = top | 5;
        EXPECT(apply(ep, UCP_ATOMIC_OP_ADD, 2, 0, width, word, key) == (top | 5));
        EXPECT(apply(ep, UCP_ATOMIC_OP_AND, 6, 0, width, word, key) == (top | 7));
        EXPECT(apply(ep, UCP_ATOMIC_OP_OR, 10, 0, width, word, key) == 6);
        EXPECT(apply(ep, UCP_ATOMIC_OP_XOR, 3, 0, width, word, key) == 14);
        EXPECT(apply(ep, UCP_ATOMIC_OP_CSWAP, 1, 20, width, word, key) == 13);
        EXPECT(apply(ep, UCP_ATOMIC_OP_CSWAP, 13, top, width, word, key) == 13);
        EXPECT(apply(ep, UCP_ATOMIC_OP_SWAP, 8, 0, width, word, key) == top);
        OK(ucp_atomic_post(ep, UCP_ATOMIC_POST_OP_XOR, 9, width, (uintptr_t) word, key));
        OK(ucp_worker_fence(workers[0]));
        uint64_t old = 0;
        OK(finish(ucp_atomic_fetch_nb(ep, UCP_ATOMIC_FETCH_OP_FOR, 2, &old, width, (uintptr_t) word, key, ignore)));
        EXPECT(old == 1 && *word == 3);
    }
}

static ucp_rkey_h unpack_key(ucp_ep_h ep, ucp_mem_h memory) {
    void *packed;
    size_t bytes;
    ucp_rkey_h key;
    OK(ucp_rkey_pack(contexts[1], memory, &packed, &bytes));
    OK(ucp_ep_rkey_unpack(ep, packed, &key));
    ucp_rkey_buffer_release(packed);
    return key;
}

static unsigned char *map(void *address, size_t bytes, ucp_mem_h *memory) {
    ucp_mem_map_params_t params = {7, address, bytes, address == NULL ? UCP_MEM_MAP_ALLOCATE : 0};
    OK(ucp_mem_map(contexts[1], &params, memory));
    ucp_mem_attr_t attributes = {UCP_MEM_ATTR_FIELD_ADDRESS | UCP_MEM_ATTR_FIELD_LENGTH};
    OK(ucp_mem_query(*memory, &attributes));
    EXPECT(attributes.length >= bytes);
    return attributes.address;
}

/* One key serves every worker of its context. */
static void remote_memory(void *address) {
    ucp_mem_h memory;
    unsigned char *target = map(address, LONG, &memory);
    ucp_ep_h eps[] = {there, connect_to(workers[0], workers[2])};
    for (int i = 0; i < 2; i++) {
        ucp_rkey_h key = unpack_key(eps[i], memory);
        memset(target, 0, LONG);
        memset(in, 0, LONG);
        EXPECT(ucp_put_nbi(eps[i], out, LONG - 1, (uintptr_t) target + 1, key) >= 0);
        OK(finish(ucp_worker_flush_nbx(workers[0], &plain)));
        EXPECT(is_filled(target + 1, LONG - 1));
        OK(finish(ucp_get_nbx(eps[i], in, LONG - 1, (uintptr_t) target + 1, key, &plain)));
        EXPECT(is_filled(in, LONG - 1));
        atomics(eps[i], (uint64_t *) (((uintptr_t) target + 7) & -8), key);
        ucp_rkey_destroy(key);
    }
    OK(finish(ucp_ep_close_nbx(eps[1], &plain)));
    OK(ucp_mem_unmap(contexts[1], memory));
}

static void arm(ucp_worker_h worker) {
    UNTIL(ucp_worker_progress(worker) == 0 && ucp_worker_arm(worker) == UCS_OK);
}

static void *signal_worker(void *worker) {
    OK(ucp_worker_signal(worker));
    return NULL;
}

static void wake_ups(void) {
    struct pollfd events = {.events = POLLIN};
    OK(ucp_worker_get_efd(workers[1], &events.fd));
    void *receive = ucp_tag_recv_nbx(workers[1], in, 1, 6, -1, &plain);
    arm(workers[1]);
    void *send = ucp_tag_send_nbx(there, out, 1, 6, &plain);
    EXPECT(poll(&events, 1, -1) == 1);
    OK(finish(receive));
    OK(finish(send));

    pthread_t thread;
    arm(workers[1]);
    pthread_create(&thread, NULL, signal_worker, workers[1]);
    OK(ucp_worker_wait(workers[1]));
    pthread_join(thread, NULL);

    arm(workers[2]);
    signal_worker(workers[2]);
    struct epoll_event event;
    EXPECT(epoll_wait(epoll_set, &event, 1, -1) == 1 && event.data.ptr == &epoll_set);
}

static void listeners(void) {
    static const ucp_request_param_t force = {UCP_OP_ATTR_FIELD_FLAGS, UCP_EP_CLOSE_FLAG_FORCE};
    struct sockaddr_in address = socket_address("127.0.0.1", 0);
    ucp_conn_request_h client = NULL;
    ucp_listener_h listener, second;
    OK(try_listening(workers[1], &address, &client, &listener));
    EXPECT(try_listening(workers[2], &address, &client, &second) == UCS_ERR_BUSY);

    ucs_status_t client_error = UCS_OK, server_error = UCS_OK;
    ucp_ep_h ep = open_endpoint(workers[0], NULL, &address, &client_error);
    UNTIL(client != NULL);
    OK(ucp_listener_reject(listener, client));
    UNTIL(client_error == UCS_ERR_REJECTED);
    OK(finish(ucp_ep_close_nbx(ep, &force)));

    client = NULL;
    ep = open_endpoint(workers[0], NULL, &address, &client_error);
    UNTIL(client != NULL);
    ucp_conn_request_attr_t asked = {UCP_CONN_REQUEST_ATTR_FIELD_CLIENT_ADDR | UCP_CONN_REQUEST_ATTR_FIELD_CLIENT_ID};
    OK(ucp_conn_request_query(client, &asked));
    ucp_ep_h accepted = open_endpoint(workers[2], client, NULL, &server_error);
    OK(finish(ucp_ep_flush_nbx(ep, &plain)));
    ucp_ep_attr_t ends = {UCP_EP_ATTR_FIELD_LOCAL_SOCKADDR | UCP_EP_ATTR_FIELD_REMOTE_SOCKADDR};
    OK(ucp_ep_query(ep, &ends));
    EXPECT(asked.client_id == 42 && memcmp(&ends.local_sockaddr, &asked.client_address, 8) == 0 && memcmp(&ends.remote_sockaddr, &address, 8) == 0);

    size_t length;
    void *read = ucp_stream_recv_nbx(accepted, in, 1, &length, &plain);
    OK(finish(ucp_ep_close_nbx(ep, &plain)));
    UNTIL(server_error == UCS_ERR_CONNECTION_RESET);
    OK(finish(ucp_ep_close_nbx(accepted, &force)));
    EXPECT(finish(read) < 0);
    ucp_listener_destroy(listener);
}

/* UCX would crash on some of these, and supports the others. */
static void only_weft(void) {
    ucp_mem_h memory;
    unsigned char *target = map(NULL, 100, &memory);
    EXPECT((uintptr_t) target % 4096 == 0);
    ucp_rkey_h key = unpack_key(there, memory);
    unsigned char *direct;
    if (ucp_rkey_ptr(key, (uintptr_t) target + 9, (void **) &direct) == UCS_OK) {
        *direct = MARK;
        EXPECT(target[9] == MARK);
        puts("mapped");
    }
    uint32_t old;
    OK(ucp_atomic_cswap32(there, 0, -2, (uintptr_t) target, key, &old));
    OK(ucp_atomic_fadd32(there, 1, (uintptr_t) target, key, &old));
    EXPECT(old == -2u && *(int *) target == -1);
    EXPECT(ucp_put(there, out, 2, (uintptr_t) target + 99, key) == UCS_ERR_INVALID_ADDR);
    OK(ucp_mem_unmap(contexts[1], memory));
    EXPECT(ucp_put(there, out, 1, (uintptr_t) target, key) == UCS_ERR_INVALID_PARAM);
    EXPECT(ucp_ep_flush(there) == UCS_ERR_INVALID_PARAM);
    ucp_rkey_destroy(key);
    EXPECT(ucp_put(there, out, 1, (uintptr_t) target, key) == UCS_ERR_INVALID_PARAM);

    ucp_ep_h ep;
    EXPECT(ucp_ep_create(workers[0], &(ucp_ep_params_t) {UCP_EP_PARAM_FIELD_REMOTE_ADDRESS, (void *) out}, &ep) == UCS_ERR_INVALID_ADDR);
    EXPECT(ucp_ep_rkey_unpack(there, out, &key) == UCS_ERR_INVALID_PARAM);
    EXPECT(finish(ucp_tag_send_nbx(there, NULL, 1, 0, &plain)) == UCS_ERR_INVALID_PARAM);
    EXPECT(finish(ucp_tag_send_nbx(there, out, 1, 0, &(ucp_request_param_t) {UCP_OP_ATTR_FIELD_MEMORY_TYPE, .memory_type = UCS_MEMORY_TYPE_CUDA})) == UCS_ERR_UNSUPPORTED);
    EXPECT(finish(ucp_tag_recv_nbx(workers[1], in, 1, 0, -1, &(ucp_request_param_t) {UCP_OP_ATTR_FLAG_FORCE_IMM_CMPL})) == UCS_ERR_NO_RESOURCE);
    puts(ucs_status_string(ucp_ep_evaluate_perf(there, NULL, NULL)));
}

int main(int count, char **words) {
    start();
    tags();
    generic_datatypes();
    streams();
    active_messages();
    remote_memory(NULL);
    remote_memory((char *) malloc(LONG + 3) + 3);
    wake_ups();
    listeners();
    if (count == 1) {
        only_weft();
    }
    OK(finish(ucp_ep_close_nbx(there, &plain)));
    OK(finish(ucp_ep_close_nbx(back, &plain)));
    for (int i = 0; i < 3; i++) {
        ucp_worker_destroy(workers[i]);
    }
    ucp_cleanup(contexts[0]);
    ucp_cleanup(contexts[1]);
    EXPECT(requests_alive == 0);
    puts("passed");
    return 0;
}
