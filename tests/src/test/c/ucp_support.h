/* What the programs for UCP share. They are compiled against UCX's headers. */
#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <ucp/api/ucp.h>

#define EXPECT(condition) ((condition) ? (void) 0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))
#define OK(call) EXPECT((call) == UCS_OK)

static const ucp_request_param_t plain;
static ucp_worker_h workers[3];

static void progress(void) {
    for (int i = 0; i < 3 && workers[i] != NULL; i++) {
        ucp_worker_progress(workers[i]);
    }
}

#define UNTIL(condition) \
    while (!(condition)) progress()

static ucs_status_t finish(ucs_status_ptr_t request) {
    if (!UCS_PTR_IS_PTR(request)) {
        return UCS_PTR_STATUS(request);
    }
    UNTIL(ucp_request_check_status(request) != UCS_INPROGRESS);
    ucs_status_t status = ucp_request_check_status(request);
    ucp_request_free(request);
    return status;
}

static void note_error(void *status, ucp_ep_h ep, ucs_status_t error) {
    *(ucs_status_t *) status = error;
}

static void note_client(ucp_conn_request_h request, void *result) {
    *(ucp_conn_request_h *) result = request;
}

static struct sockaddr_in socket_address(const char *host, int port) {
    return (struct sockaddr_in) {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {inet_addr(host)}};
}

static ucs_status_t try_listening(ucp_worker_h worker, struct sockaddr_in *address, ucp_conn_request_h *client, ucp_listener_h *listener) {
    ucp_listener_params_t params = {
        .field_mask = UCP_LISTENER_PARAM_FIELD_SOCK_ADDR | UCP_LISTENER_PARAM_FIELD_CONN_HANDLER,
        .sockaddr = {(void *) address, sizeof *address},
        .conn_handler = {note_client, client},
    };
    ucs_status_t status = ucp_listener_create(worker, &params, listener);
    if (status == UCS_OK) {
        ucp_listener_attr_t attributes = {.field_mask = UCP_LISTENER_ATTR_FIELD_SOCKADDR};
        OK(ucp_listener_query(*listener, &attributes));
        memcpy(address, &attributes.sockaddr, sizeof *address);
    }
    return status;
}

/* Accepts a client if there is one, and otherwise connects to the address. */
static ucp_ep_h open_endpoint(ucp_worker_h worker, ucp_conn_request_h client, struct sockaddr_in *address, ucs_status_t *error) {
    ucp_ep_params_t params = {
        .field_mask = UCP_EP_PARAM_FIELD_ERR_HANDLER | UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE
            | (client != NULL ? UCP_EP_PARAM_FIELD_CONN_REQUEST : UCP_EP_PARAM_FIELD_SOCK_ADDR | UCP_EP_PARAM_FIELD_FLAGS),
        .err_mode = UCP_ERR_HANDLING_MODE_PEER,
        .err_handler = {note_error, error},
        .flags = UCP_EP_PARAMS_FLAGS_CLIENT_SERVER | UCP_EP_PARAMS_FLAGS_SEND_CLIENT_ID,
        .sockaddr = {(void *) address, sizeof *address},
        .conn_request = client,
    };
    ucp_ep_h ep;
    OK(ucp_ep_create(worker, &params, &ep));
    return ep;
}

static void fill(unsigned char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bytes[i] = i % 251;
    }
}

static int is_filled(const unsigned char *bytes, size_t count) {
    size_t i = 0;
    while (i < count && bytes[i] == i % 251) {
        i++;
    }
    return i == count;
}
