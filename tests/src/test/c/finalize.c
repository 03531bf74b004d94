/* Only joins its job and leaves it. */
#include "check.h"

int main(void) {
    start(MPI_THREAD_SINGLE);
    return finish();
}
