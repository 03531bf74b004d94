/*
 * A server that accepts on another worker than it listens on, as UCX's example does, and its client:
 * ucp_listener server|client ADDRESS PORT. The client sends and exits without closing anything.
 */
#include <unistd.h>

#include "ucp_support.h"

enum { BYTES = 300000, LAST_WORDS = 200, TAG = 7, ID = 3 };

static unsigned char data[BYTES];
static int handled;

static ucs_status_t on_message(void *arg, const void *header, size_t header_bytes, void *payload, size_t bytes, const ucp_am_recv_param_t *how) {
    EXPECT(bytes == 100 && is_filled(payload, bytes));
    handled++;
    return UCS_OK;
}

static void serve(struct sockaddr_in address) {
    ucp_am_handler_param_t handler = {UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_CB, .id = ID, .cb = on_message};
    OK(ucp_worker_set_am_recv_handler(workers[1], &handler));
    ucp_conn_request_h client = NULL;
    ucp_listener_h listener;
    OK(try_listening(workers[0], &address, &client, &listener));
    printf("%d\n", ntohs(address.sin_port));
    UNTIL(client != NULL);
    ucs_status_t error = UCS_OK;
    ucp_ep_h ep = open_endpoint(workers[1], client, NULL, &error);
    OK(finish(ucp_tag_recv_nbx(workers[1], data, BYTES, TAG, -1, &plain)));
    EXPECT(is_filled(data, BYTES));
    memset(data, 0, BYTES);
    size_t length;
    ucp_request_param_t all = {UCP_OP_ATTR_FIELD_FLAGS, UCP_STREAM_RECV_FLAG_WAITALL};
    OK(finish(ucp_stream_recv_nbx(ep, data, BYTES, &length, &all)));
    EXPECT(is_filled(data, BYTES));
    OK(finish(ucp_tag_send_nbx(ep, NULL, 0, TAG, &plain)));
    UNTIL(error != UCS_OK);
    EXPECT(error == UCS_ERR_CONNECTION_RESET && handled == LAST_WORDS);
    ucp_transport_entry_t transport;
    ucp_ep_attr_t attributes = {UCP_EP_ATTR_FIELD_TRANSPORTS, .transports = {&transport, 1, sizeof transport}};
    OK(ucp_ep_query(ep, &attributes));
    printf("served over %s\n", transport.transport_name);
}

static void ask(struct sockaddr_in address) {
    ucs_status_t error;
    ucp_ep_h ep;
    do {
        error = UCS_OK;
        ep = open_endpoint(workers[0], NULL, &address, &error);
        if (finish(ucp_ep_flush_nbx(ep, &plain)) != UCS_OK) {
            UNTIL(error != UCS_OK);
            EXPECT(error == UCS_ERR_NOT_CONNECTED);
            usleep(100000);
        }
    } while (error != UCS_OK);
    fill(data, BYTES);
    OK(finish(ucp_tag_send_nbx(ep, data, BYTES, TAG, &plain)));
    OK(finish(ucp_stream_send_nbx(ep, data, BYTES, &plain)));
    OK(finish(ucp_tag_recv_nbx(workers[0], NULL, 0, TAG, -1, &plain)));
    for (int i = 0; i < LAST_WORDS; i++) {
        OK(finish(ucp_am_send_nbx(ep, ID, NULL, 0, data, 100, &plain)));
    }
}

int main(int count, char **words) {
    ucp_params_t params = {UCP_PARAM_FIELD_FEATURES, UCP_FEATURE_TAG | UCP_FEATURE_STREAM | UCP_FEATURE_AM};
    ucp_context_h context;
    OK(ucp_init(&params, NULL, &context));
    OK(ucp_worker_create(context, &(ucp_worker_params_t) {0}, &workers[0]));
    OK(ucp_worker_create(context, &(ucp_worker_params_t) {0}, &workers[1]));
    (strcmp(words[1], "server") == 0 ? serve : ask)(socket_address(words[2], atoi(words[3])));
    return 0;
}
