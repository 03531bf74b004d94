/* What the generated exports need of the shim. */
#include <stdatomic.h>
#include <stddef.h>

#pragma GCC visibility push(default)
#include "mpi.h"
#pragma GCC visibility pop

/* Returns the code that carries out a function. The first call starts the JVM. */
void *weft_bind(const char *description);

/* Threads that race bind twice, which does no harm. */
#define BOUND(target, description) (__builtin_expect(target != NULL, 1) ? target : (target = weft_bind(description)))

/* It is weak, so that a profiling library can take its place. */
#define TWIN(name) extern __typeof__(P##name) name __attribute__((weak, alias("P" #name)))
