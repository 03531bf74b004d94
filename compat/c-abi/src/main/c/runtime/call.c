/*
 * Takes a call to Java. The JVM runs only on a thread's own stack, and needs much room there. So a call from a small
 * stack or from a fiber is handed to a proxy thread, of which each calling thread has its own.
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "process.h"

enum { JAVA_FRAME_BYTES = 224 << 10, GUARD_PAGES = 4, PROXY_STACK_BYTES = 8 << 20 };

/* The addresses from which this thread can call Java. Both are 0 until its first call. */
static _Thread_local struct {
    uintptr_t lowest;
    uintptr_t bytes;
} roomy __attribute__((tls_model("initial-exec")));

struct proxy {
    sem_t called;
    sem_t returned;
    /* Null once the calling thread has ended. */
    struct weft_function *function;
    int64_t *words;
    int64_t result;
};

static pthread_key_t own_proxy;

static void measure_stack(void) {
    roomy.lowest = UINTPTR_MAX;
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) {
        return;
    }
    void *bottom;
    size_t bytes;
    pthread_attr_getstack(&attributes, &bottom, &bytes);
    pthread_attr_destroy(&attributes);
    size_t usable = bytes < LARGEST_STACK ? bytes : LARGEST_STACK;
    size_t needed = JAVA_FRAME_BYTES + GUARD_PAGES * (size_t) getpagesize();
    if (usable > needed) {
        roomy.bytes = usable - needed;
        roomy.lowest = (uintptr_t) bottom + bytes - roomy.bytes;
    }
}

static inline bool has_room(void) {
    return (uintptr_t) __builtin_frame_address(0) - roomy.lowest < roomy.bytes;
}

/* Threads that race bind twice, which does no harm. */
static int64_t call_here(struct weft_function *function, int64_t words[]) {
    if (function->upcall == NULL) {
        function->upcall = weft_bind(function->java_class);
    }
    return function->upcall(words + 1);
}

static void await(sem_t *event) {
    while (sem_wait(event) != 0) {
        /* A signal has interrupted it. */
    }
}

static void *serve(void *state) {
    struct proxy *proxy = state;
    for (await(&proxy->called); proxy->function != NULL; await(&proxy->called)) {
        proxy->result = call_here(proxy->function, proxy->words);
        sem_post(&proxy->returned);
    }
    free(proxy);
    return NULL;
}

static void end_proxy(void *state) {
    struct proxy *proxy = state;
    proxy->function = NULL;
    sem_post(&proxy->called);
}

static void make_key(void) {
    if (pthread_key_create(&own_proxy, end_proxy) != 0) {
        weft_fail("cannot serve a call from a small stack", "the process has no thread-specific key left");
    }
}

static struct proxy *start_proxy(void) {
    struct proxy *proxy = calloc(1, sizeof *proxy);
    if (proxy == NULL) {
        weft_fail("cannot serve a call from a small stack", "there is no memory");
    }
    sem_init(&proxy->called, false, 0);
    sem_init(&proxy->returned, false, 0);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PROXY_STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t thread;
    int error = pthread_create(&thread, &attributes, serve, proxy);
    pthread_attr_destroy(&attributes);
    if (error != 0) {
        weft_fail("cannot start a thread for a call from a small stack", strerror(error));
    }
    pthread_setspecific(own_proxy, proxy);
    return proxy;
}

static int64_t call_by_proxy(struct weft_function *function, int64_t words[]) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_key);
    struct proxy *proxy = pthread_getspecific(own_proxy);
    if (proxy == NULL) {
        proxy = start_proxy();
    }
    proxy->function = function;
    proxy->words = words;
    sem_post(&proxy->called);
    await(&proxy->returned);
    return proxy->result;
}

static int64_t call_from_any_stack(struct weft_function *function, int64_t words[]) {
    if (roomy.lowest == 0) {
        measure_stack();
    }
    return has_room() ? call_here(function, words) : call_by_proxy(function, words);
}

static inline bool has_same_libraries(void) {
    return __atomic_load_n(weft_next_library, __ATOMIC_RELAXED) == NULL;
}

__attribute__((noinline)) static int64_t call_slowly(struct weft_function *function, int64_t words[]) {
    if (!has_same_libraries()) {
        weft_notice_cuda(call_from_any_stack);
    }
    return call_from_any_stack(function, words);
}

int64_t weft_call(struct weft_function *function, int64_t words[]) {
    words[0] = (int64_t) &roomy;
    weft_upcall *upcall = function->upcall;
    bool ready = upcall != NULL && has_room() && has_same_libraries();
    return __builtin_expect(ready, true) ? upcall(words + 1) : call_slowly(function, words);
}
