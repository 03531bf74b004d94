/* Two programs that have crashed other libraries. */
#include "check.h"

static void an_item_of_no_bytes_needs_no_buffer(void) {
    MPI_Datatype nothing;
    MPI_Status status;
    int count = -1;
    MPI_Type_contiguous(0, MPI_INT, &nothing);
    MPI_Type_commit(&nothing);
    MPI_Sendrecv(NULL, 1, nothing, rank, 7, NULL, 1, nothing, rank, 7, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, nothing, &count);
    CHECK(count == 0 && status.MPI_SOURCE == rank && status.MPI_TAG == 7);
    MPI_Type_free(&nothing);
}

static void a_window_of_eight_bytes_works_on_the_transports_that_are_left(void) {
    long *word, own = 100 + rank;
    MPI_Win window;
    MPI_Win_allocate(sizeof *word, sizeof *word, MPI_INFO_NULL, MPI_COMM_WORLD, &word, &window);
    MPI_Win_fence(0, window);
    MPI_Put(&own, 1, MPI_LONG, (rank + 1) % size, 0, 1, MPI_LONG, window);
    MPI_Win_fence(0, window);
    CHECK(*word == 100 + (rank + size - 1) % size);
    MPI_Win_free(&window);
}

int main(void) {
    start(MPI_THREAD_SINGLE);
    an_item_of_no_bytes_needs_no_buffer();
    a_window_of_eight_bytes_works_on_the_transports_that_are_left();
    return finish();
}
