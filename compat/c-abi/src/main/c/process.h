/* What the parts of the shim need of each other. */
#include <stdbool.h>

/* Tells whether weft run has started this process. */
bool weft_is_launched(void);

/* Makes what the program prints leave the process before a signal can end it. Only the first call counts. */
void weft_unbuffer_output(void);

/* Flushes the standard streams of C and C++, for a program that has chosen buffers of its own. */
void weft_flush_output(void);

/* Makes a fault that nobody handles end the process by its own signal. Takes the handle of a libjvm that has started. */
void weft_report_crashes(void *jvm_library);

/* Ends the process if it has loaded another implementation of MPI or OpenSHMEM. */
void weft_refuse_other_mpi(void);
