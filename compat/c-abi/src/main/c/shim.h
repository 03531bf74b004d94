/* What libweft_runtime, which owns the process's one JVM, offers to Weft's other libraries. */
#ifndef WEFT_SHIM_H
#define WEFT_SHIM_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Carries out a function in Java, given its arguments. */
typedef int64_t weft_upcall(const int64_t arguments[]);

/* A function of a table. Its first call makes the upcall, and the first of all starts the JVM. */
struct weft_function {
    const char *java_class;
    weft_upcall *_Atomic upcall;
};

#pragma GCC visibility push(default)

/* Calls a function from any stack. The first word is spare: it gets a number for the calling thread. The arguments follow. */
int64_t weft_call(struct weft_function *function, int64_t words[]);

/* Makes what the program prints leave the process before a signal can end it. Only the first call counts. */
void weft_unbuffer_output(void);

/* Begins or ends a hold, during which a thread that writes to a read-only page waits, and then tries again. */
void weft_toggle_fault_hold(void);

#pragma GCC visibility pop

static inline double from_bits(int64_t bits) {
    return (union { int64_t bits; double value; }) {bits}.value;
}

static inline int64_t to_bits(double value) {
    return (union { double value; int64_t bits; }) {value}.bits;
}

/* Gives a function a second name, which is weak so that a profiling library can take its place. */
#define TWIN(name, original) extern __typeof__(original) name __attribute__((weak, alias(#original)))

#endif
