/* What only C has: addresses, callbacks, error codes and its own types. It takes three ranks. */
#include <complex.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include "check.h"

static int deleted, handled, queried;

static void absolute_addresses_count_from_the_bottom(void) {
    int number = rank == 0 ? 7 : 0;
    double *fraction = calloc(1, sizeof *fraction);
    *fraction = rank == 0 ? 0.5 : 0;
    MPI_Aint places[2];
    MPI_Datatype both;
    MPI_Get_address(&number, &places[0]);
    MPI_Get_address(fraction, &places[1]);
    MPI_Type_create_struct(2, (int[]) {1, 1}, places, (MPI_Datatype[]) {MPI_INT, MPI_DOUBLE}, &both);
    MPI_Type_commit(&both);
    MPI_Bcast(MPI_BOTTOM, 1, both, 0, MPI_COMM_WORLD);
    CHECK(number == 7 && *fraction == 0.5);
    MPI_Type_free(&both);
}

/* An item is two digits with a gap between them, and the operation writes those of lower ranks first. */
static void append(void *in, void *inout, MPI_Count *count, MPI_Datatype *type) {
    int *left = in, *right = inout;
    for (MPI_Count i = 0; i < 3 * *count; i += i % 3 == 0 ? 2 : 1) {
        right[i] += left[i] * (right[i] < 10 ? 10 : 100);
    }
}

static void an_operation_gets_its_own_layout_in_rank_order(void) {
    int digits[] = {rank + 1, -1, rank + 4, rank + 7, -1, 3 - rank};
    MPI_Datatype gapped;
    MPI_Op op;
    MPI_Request request;
    MPI_Type_vector_c(2, 1, 2, MPI_INT, &gapped);
    MPI_Type_commit(&gapped);
    MPI_Op_create_c(append, 0, &op);
    MPI_Iallreduce_c(MPI_IN_PLACE, digits, 2, gapped, op, MPI_COMM_WORLD, &request);
    MPI_Op_free(&op);
    MPI_Type_free(&gapped);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(memcmp(digits, (int[]) {123, -1, 456, 789, -1, 321}, sizeof digits) == 0 && request == MPI_REQUEST_NULL);
}

static void blocks_may_lie_before_their_buffer(void) {
    short all[] = {0, 0, 0}, own = 10 + rank;
    MPI_Request request;
    MPI_Allgatherv_init_c(&own, 1, MPI_SHORT, &all[2], (MPI_Count[]) {1, 1, 1}, (MPI_Aint[]) {0, -1, -2}, MPI_SHORT,
        MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    for (int round = 0; round < 2; round++, own += 10) {
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    CHECK(all[0] == 22 && all[1] == 21 && all[2] == 20);
    MPI_Request_free(&request);
}

static void long_doubles_keep_all_their_bits(void) {
    long double sum = rank == 0 ? 1 : 0x1p-62L;
    long double complex product = 1 + (rank + 1) * I;
    struct { long double value; int place; } least = {rank == 0 ? 2 : 1, rank};
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_LONG_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &product, 1, MPI_C_LONG_DOUBLE_COMPLEX, MPI_PROD, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &least, 1, MPI_LONG_DOUBLE_INT, MPI_MINLOC, MPI_COMM_WORLD);
    CHECK(sum == 1 + 0x1p-61L && product == -10 && least.value == 1 && least.place == 1);
}

static void the_first_rank_of_an_exclusive_scan_needs_no_result(void) {
    int own = rank + 1, before = 0;
    MPI_Exscan(&own, rank == 0 ? NULL : &before, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    CHECK(own == rank + 1 && before == rank * (rank + 1) / 2);
}

static int copy_plus_one(MPI_Comm comm, int key, void *state, void *value, void *copy, int *flag) {
    *(char **) copy = (char *) value + 1;
    *flag = 1;
    return MPI_SUCCESS;
}

static int count_deletion(MPI_Comm comm, int key, void *value, void *state) {
    deleted += *(char *) value;
    return MPI_SUCCESS;
}

static void attributes_are_copied_and_deleted_after_their_key_is_freed(void) {
    static char values[] = {1, 20};
    int key, found, *largest_tag;
    MPI_Comm first, second;
    MPI_Comm_dup(MPI_COMM_WORLD, &first);
    MPI_Comm_create_keyval(copy_plus_one, count_deletion, &key, NULL);
    MPI_Comm_set_attr(first, key, values);
    MPI_Comm_free_keyval(&key);
    MPI_Comm_dup(first, &second);
    MPI_Comm_free(&second);
    CHECK(deleted == 20);
    MPI_Comm_free(&first);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &largest_tag, &found);
    CHECK(deleted == 21 && key == MPI_KEYVAL_INVALID && found && *largest_tag >= 32767);
}

static void note_error(MPI_Comm *comm, int *code, ...) {
    handled = *comm == MPI_COMM_WORLD ? *code : -1;
}

static void errors_go_to_the_handler_and_say_why(void) {
    MPI_Errhandler handler;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    char text[MPI_MAX_ERROR_STRING];
    int two[2] = {1, 2}, length;
    MPI_Comm_create_errhandler(note_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Errhandler_free(&handler);
    CHECK(MPI_Send(two, 1, MPI_INT, size, 0, MPI_COMM_WORLD) == MPI_ERR_RANK && handled == MPI_ERR_RANK);
    MPI_Error_string(MPI_ERR_RANK, text, &length);
    CHECK(strstr(text, "send to rank 3") != NULL && length == (int) strlen(text));
    CHECK(MPI_Send(NULL, 1, MPI_INT, rank, 0, MPI_COMM_WORLD) == MPI_ERR_BUFFER);
    CHECK(MPI_Send(two, -1, MPI_INT, rank, 0, MPI_COMM_WORLD) == MPI_ERR_COUNT);
    CHECK(MPI_Send(two, 1, (MPI_Datatype) MPI_SUM, rank, 0, MPI_COMM_WORLD) == MPI_ERR_TYPE);
    CHECK(MPI_Comm_rank(MPI_COMM_WORLD, NULL) == MPI_ERR_ARG && MPI_Barrier(MPI_COMM_NULL) == MPI_ERR_COMM);
    CHECK(MPI_File_delete("/no/such/file", MPI_INFO_NULL) == MPI_ERR_NO_SUCH_FILE && handled != MPI_ERR_NO_SUCH_FILE);

    MPI_Isend(two, 2, MPI_INT, rank, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(&length, 1, MPI_INT, rank, 0, MPI_COMM_WORLD, &requests[1]);
    CHECK(MPI_Waitall(2, requests, statuses) == MPI_ERR_IN_STATUS);
    CHECK(statuses[0].MPI_ERROR == MPI_SUCCESS && statuses[1].MPI_ERROR == MPI_ERR_TRUNCATE);
    MPI_Isend(two, 1, MPI_INT, rank, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(&length, 1, MPI_INT, rank, 0, MPI_COMM_WORLD, &requests[1]);
    CHECK(MPI_Waitall(2, requests, statuses) == MPI_SUCCESS && statuses[1].MPI_ERROR == MPI_SUCCESS);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
}

static void a_dynamic_window_is_reached_by_addresses(void) {
    int counter = 0, one = 1;
    MPI_Aint address;
    MPI_Win window;
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_attach(window, &counter, sizeof counter);
    MPI_Get_address(&counter, &address);
    MPI_Bcast(&address, 1, MPI_AINT, 0, MPI_COMM_WORLD);
    MPI_Win_fence(0, window);
    MPI_Accumulate(&one, 1, MPI_INT, 0, address, 1, MPI_INT, MPI_SUM, window);
    MPI_Win_fence(0, window);
    CHECK(counter == (rank == 0 ? size : 0));
    MPI_Win_fence(0, window);
    int old = 0;
    if (rank == size - 1) {
        MPI_Compare_and_swap(&one, &size, &old, MPI_INT, 0, address, window);
    }
    MPI_Win_fence(0, window);
    CHECK(counter == (rank == 0) && old == (rank == size - 1 ? size : 0));
    MPI_Win_free(&window);
}

static void ranks_write_a_file_in_their_order(void) {
    int all[3], count;
    MPI_File file;
    MPI_Status status;
    mkdir("elsewhere", 0700);
    CHECK(chdir("elsewhere") == 0);
    CHECK(MPI_File_open(MPI_COMM_WORLD, "ranks", MPI_MODE_RDWR | MPI_MODE_CREATE, MPI_INFO_NULL, &file) == MPI_SUCCESS);
    MPI_File_write_ordered(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_sync(file);
    MPI_File_read_at_all_begin(file, 0, all, 3, MPI_INT);
    MPI_File_read_at_all_end(file, all, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    CHECK(count == 3 && all[0] == 0 && all[1] == 1 && all[2] == 2);
    MPI_Offset end;
    MPI_Barrier(MPI_COMM_WORLD);
    usleep(20000 * rank);
    MPI_File_write_shared(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_seek_shared(file, 0, MPI_SEEK_CUR);
    MPI_File_get_position_shared(file, &end);
    CHECK(end == 6 * sizeof(int) && access("ranks", F_OK) == 0);
    MPI_File_close(&file);
}

static int query(void *state, MPI_Status *status) {
    queried++;
    return MPI_Status_set_elements(status, MPI_DOUBLE, 5);
}

static int release(void *state) {
    queried *= 10;
    return MPI_SUCCESS;
}

static void *complete(void *request) {
    int token = 4;
    MPI_Send(&token, 1, MPI_INT, rank, 1, MPI_COMM_WORLD);
    MPI_Grequest_complete(request);
    return NULL;
}

static void another_thread_ends_the_requests_of_this_one(void) {
    MPI_Request request;
    MPI_Status status;
    pthread_t thread;
    int token, count;
    MPI_Grequest_start(query, release, NULL, NULL, &request);
    pthread_create(&thread, NULL, complete, request);
    MPI_Recv(&token, 1, MPI_INT, rank, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, &status);
    MPI_Get_count(&status, MPI_BYTE, &count);
    pthread_join(thread, NULL);
    CHECK(token == 4 && count == 40 && queried == 10);
}

/* Returns a handle of a setting that it has changed. */
static MPI_T_cvar_handle tune(void) {
    int provided, index, room;
    MPI_T_cvar_handle handle;
    CHECK(MPI_T_cvar_get_num(&index) == MPI_T_ERR_NOT_INITIALIZED);
    MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
    CHECK(MPI_T_cvar_get_index("WEFT_RNDV_THRESH", &index) == MPI_SUCCESS);
    MPI_T_cvar_handle_alloc(index, NULL, &handle, &room);
    CHECK(MPI_T_cvar_write(handle, "soon") == MPI_T_ERR_INVALID && MPI_T_cvar_write(handle, "1k") == MPI_SUCCESS);
    return handle;
}

static void a_control_variable_sets_the_engine(MPI_T_cvar_handle handle) {
    static char text[2048], copy[sizeof text];
    int ended;
    MPI_Request request;
    MPI_T_cvar_read(handle, text);
    CHECK(strcmp(text, "1k") == 0 && MPI_T_cvar_write(handle, "2k") == MPI_T_ERR_CVAR_SET_NEVER);
    MPI_Isend(text, sizeof text, MPI_CHAR, rank, 2, MPI_COMM_WORLD, &request);
    MPI_Test(&request, &ended, MPI_STATUS_IGNORE);
    CHECK(!ended);
    MPI_Recv(copy, sizeof copy, MPI_CHAR, rank, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(void) {
    MPI_T_cvar_handle threshold = tune();
    start(MPI_THREAD_MULTIPLE);
    a_control_variable_sets_the_engine(threshold);
    absolute_addresses_count_from_the_bottom();
    an_operation_gets_its_own_layout_in_rank_order();
    blocks_may_lie_before_their_buffer();
    long_doubles_keep_all_their_bits();
    the_first_rank_of_an_exclusive_scan_needs_no_result();
    attributes_are_copied_and_deleted_after_their_key_is_freed();
    errors_go_to_the_handler_and_say_why();
    a_dynamic_window_is_reached_by_addresses();
    ranks_write_a_file_in_their_order();
    another_thread_ends_the_requests_of_this_one();
    return finish();
}
