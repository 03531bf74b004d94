/* What the parts of the shim need of each other. */
#include "shim.h"

/* An unlimited stack gets this size. */
enum { LARGEST_STACK = 1 << 30 };

/* Prints both, and ends the process. */
_Noreturn void weft_fail(const char *problem, const char *detail);

/* Makes the upcall of a function. The first call starts the JVM. */
weft_upcall *weft_bind(const char *java_class);

/* Tells whether weft run has started this process. */
bool weft_is_launched(void);

/* Flushes the standard streams of C and C++, for a program that has chosen buffers of its own. */
void weft_flush_output(void);

/* Makes a fault that nobody handles end the process by its own signal. Takes the handle of a libjvm that has started. */
void weft_report_crashes(void *jvm_library);

/* Ends the process if it has loaded another implementation of MPI or OpenSHMEM. */
void weft_refuse_other_mpi(void);

typedef int64_t weft_caller(struct weft_function *function, int64_t words[]);

/* Points to null for as long as weft_notice_cuda has nothing to do. */
extern void *const *_Atomic weft_next_library;

/* Makes Java check buffers for device memory if the program has loaded libcuda. It calls Java through the given function. */
void weft_notice_cuda(weft_caller *call);
