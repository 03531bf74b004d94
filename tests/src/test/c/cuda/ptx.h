/* An interpreter for the PTX that Weft emits. It refuses any instruction that it does not know. */
#include <stdbool.h>
#include <stdint.h>

enum { PTX_MOST_PARAMETERS = 8 };

struct ptx_kernel;

/* Returns where the processor finds some bytes of global memory, or null if the access faults. */
typedef void *ptx_memory(uint64_t address, unsigned bytes);

/* Takes a module of one kernel whose parameters have 64 bits. Returns null if it cannot. The result is freed with free. */
struct ptx_kernel *ptx_parse(const char *text);

const char *ptx_name(const struct ptx_kernel *kernel);

int ptx_parameters(const struct ptx_kernel *kernel);

/* Runs one thread after another, from the last to the first, until one faults. */
void ptx_run(const struct ptx_kernel *kernel, unsigned blocks, unsigned threads, const uint64_t parameters[], ptx_memory *memory);
