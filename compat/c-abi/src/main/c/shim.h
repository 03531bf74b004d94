/* What the generated exports need of the shim. */
#include <stdatomic.h>
#include <stddef.h>

#pragma GCC visibility push(default)
#include "mpi.h"
#pragma GCC visibility pop

/* Carries out a function, given its arguments. */
typedef int64_t forward(const int64_t arguments[]);

/* The first call starts the JVM. */
forward *weft_bind(const char *name);

/* Threads that race bind twice, which does no harm. */
#define BOUND(target, name) (__builtin_expect(target != NULL, 1) ? target : (target = weft_bind(name)))

static inline double from_bits(int64_t bits) {
    return (union { int64_t bits; double value; }) {bits}.value;
}

/* It is weak, so that a profiling library can take its place. */
#define TWIN(name) extern __typeof__(P##name) name __attribute__((weak, alias("P" #name)))
