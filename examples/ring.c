/* Each PE stores its number in a variable of the next. Build it with bin/oshcc, and start it with bin/oshrun -np 4 ./ring */
#include <shmem.h>
#include <stdio.h>

static int received = -1;

int main(void) {
    shmem_init();
    int pe = shmem_my_pe();
    shmem_p(&received, pe, (pe + 1) % shmem_n_pes());
    shmem_wait_until(&received, SHMEM_CMP_NE, -1);
    printf("PE %d got %d\n", pe, received);
    shmem_finalize();
    return 0;
}
