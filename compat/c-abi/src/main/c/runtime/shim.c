/* Starts a JVM in the program's process. JDK_HOME is the JDK of the build. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <jni.h>
#include <libgen.h>
#include <locale.h>
#include <malloc.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "address_space.h"
#include "process.h"

enum { MOST_OPTIONS = 256, MOST_TEXTS = 16 };

static weft_upcall *(*binder)(const char *java_class);

/* The process that has the JVM. A child of fork has none. */
static pid_t owner;

_Noreturn void weft_fail(const char *problem, const char *detail) {
    fprintf(stderr, "weft: %s: %s\n", problem, detail);
    exit(1);
}

/* The texts of the JVM's start stay here, so that no checker takes them for a leak. */
static char *volatile texts[MOST_TEXTS];

__attribute__((format(printf, 1, 2))) static char *text(const char *format, ...) {
    static int count;
    char *result;
    va_list values;
    va_start(values, format);
    if (vasprintf(&result, format, values) < 0) {
        weft_fail("cannot start Java", "there is no memory");
    }
    va_end(values);
    texts[count++ % MOST_TEXTS] = result;
    return result;
}

/* Java has no long double. */
static int arithmetic(int operation, const long double *left, const long double *right, long double *result) {
    if (operation == '<') {
        return (*left > *right) - (*left < *right);
    }
    *result = operation == '+' ? *left + *right : operation == '-' ? *left - *right : *left * *right;
    return 0;
}

bool weft_is_launched(void) {
    return getenv("WEFT_JOB_ID") != NULL;
}

static void flush_all(void) {
    weft_flush_output();
    fflush(NULL);
}

/* Binder.java knows its layout. */
static struct shared {
    void *arithmetic;
    void *flush;
    weft_upcall *_Atomic at_exit;
} shared = {arithmetic, flush_all, NULL};

static void tell_java_of_the_exit(void) {
    if (shared.at_exit != NULL && getpid() == owner) {
        weft_call(&(struct weft_function) {NULL, shared.at_exit}, (int64_t[]) {0});
    }
}

/* The program's exit handlers might call MPI, which a JVM that is ending cannot serve. */
static void exit_from_java(int status) {
    flush_all();
    _exit(status);
}

static char *class_path(void) {
    Dl_info self;
    char *path = dladdr((void *) class_path, &self) ? realpath(self.dli_fname, NULL) : NULL;
    if (path == NULL) {
        weft_fail("cannot start Java", "libweft_runtime cannot find its own file");
    }
    const char *folder = dirname(path);
    char *option = text("-Djava.class.path=%s/weft.jar:%s/weft-c-abi.jar", folder, folder);
    free(path);
    return option;
}

/* The JVM puts guard pages into the program's own stack, as deep as -Xss says. */
static char *stack_size(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    return text("-Xss%ld", limit.rlim_cur < LARGEST_STACK ? (long) limit.rlim_cur : LARGEST_STACK);
}

/* Hydra and Open MPI give the host's ranks as a number. Slurm lists those of all hosts, as in "4(x2),3", and the largest counts. */
static long ranks_of_host(void) {
    const char *names[] = {"MPI_LOCALNRANKS", "OMPI_COMM_WORLD_LOCAL_SIZE", "SLURM_STEP_TASKS_PER_NODE"};
    long most = 0;
    for (size_t i = 0; most == 0 && i < sizeof names / sizeof *names; i++) {
        for (const char *entry = getenv(names[i]); entry != NULL; entry = strchr(entry, ',')) {
            entry += *entry == ',';
            most = atol(entry) > most ? atol(entry) : most;
        }
    }
    return most;
}

/* Returns lines of options. Under another launcher they give the heap the share that Weft's own would. An -Xmx wins over it. */
static char *options_of_job(void) {
    const char *given = getenv("WEFT_JOB_JVM_OPTIONS");
    const char *chosen = getenv("JAVA_TOOL_OPTIONS");
    if (given != NULL || ranks_of_host() <= 2 || (chosen != NULL && strstr(chosen, "RAM") != NULL)) {
        return text("%s", given != NULL ? given : "");
    }
    /* An exponent needs no decimal point, which the program's locale would choose. */
    long millionths = 50000000 / ranks_of_host();
    return text("-XX:MaxRAMPercentage=%lde-6\n-XX:InitialRAMPercentage=%lde-6\n-XX:ErgoHeapSizeLimit=30g", millionths, millionths / 16);
}

/* Under a low ulimit -v the JVM would not start with its usual reservations. Its heap leaves most of the space to the program. */
static char *options_of_address_space(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur >> 10 >= ample_kib) {
        return "";
    }
    long address_kib = (long) (limit.rlim_cur >> 10);
#ifdef M_ARENA_MAX
    /* Each arena of malloc reserves 64 MiB, and each thread would get one. */
    if (getenv("MALLOC_ARENA_MAX") == NULL) {
        mallopt(M_ARENA_MAX, (int) malloc_arenas);
    }
#endif
    return text("-XX:CompressedClassSpaceSize=%ldm\n-XX:ErgoHeapSizeLimit=%ldk", class_space_mib, address_kib / 4);
}

static JNIEnv *create_jvm(JavaVM **jvm) {
    const char *home = getenv("WEFT_JAVA_HOME");
    void *library = dlopen(text("%s/lib/server/libjvm.so", home != NULL && *home ? home : JDK_HOME), RTLD_NOW | RTLD_GLOBAL);
    if (library == NULL) {
        weft_fail("set WEFT_JAVA_HOME to a JDK 25 or newer", dlerror());
    }
    /* Signals and the limit of open files stay the program's, and no file is left if it is killed. */
    JavaVMOption options[MOST_OPTIONS] = {
        {"-Xrs", NULL},
        {"-XX:-MaxFDLimit", NULL},
        {"-XX:+DisableAttachMechanism", NULL},
        {"-XX:+PerfDisableSharedMem", NULL},
        {"--enable-native-access=ALL-UNNAMED", NULL},
        /* Otherwise the records of a send's arguments are really allocated. */
        {"-XX:CompileCommand=quiet", NULL},
        {"-XX:CompileCommand=inline,io.weft.c.MessageCalls*::*", NULL},
        {"-XX:CompileCommand=inline,io.weft.c.Region::*", NULL},
        {"exit", (void *) exit_from_java},
        {stack_size(), NULL},
        {class_path(), NULL},
    };
    int count = 0;
    while (options[count].optionString != NULL) {
        count++;
    }
    char *lines = text("%s\n%s", options_of_job(), options_of_address_space());
    char *rest;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (count == MOST_OPTIONS) {
            weft_fail("cannot start Java", "it has too many options");
        }
        options[count++].optionString = line;
    }
    JavaVMInitArgs arguments = {JNI_VERSION_24, count, options, JNI_FALSE};
    jint (*create)(JavaVM **, JNIEnv **, JavaVMInitArgs *) = dlsym(library, "JNI_CreateJavaVM");
    JNIEnv *java;
    if (create(jvm, &java, &arguments) != JNI_OK) {
        weft_fail("cannot start Java", "it needs a JDK 25 or newer, valid options, and a process that has no JVM yet");
    }
    weft_report_crashes(library);
    return java;
}

static void start(void) {
    weft_refuse_other_mpi();
    weft_unbuffer_output();
    char *locale = text("%s", setlocale(LC_ALL, NULL));
    JavaVM *jvm;
    JNIEnv *java = create_jvm(&jvm);
    jclass type = (*java)->FindClass(java, "io/weft/c/Binder");
    jmethodID method = type == NULL ? NULL : (*java)->GetStaticMethodID(java, type, "start", "(J)J");
    binder = method == NULL ? NULL : (void *) (*java)->CallStaticLongMethod(java, type, method, (jlong) &shared);
    if ((*java)->ExceptionCheck(java)) {
        (*java)->ExceptionDescribe(java);
        weft_fail("cannot start Java", "weft.jar and weft-c-abi.jar must lie beside libweft_runtime");
    }
    owner = getpid();
    atexit(tell_java_of_the_exit);
    setlocale(LC_ALL, locale);
    /* Another thread may end before the process. A call attaches it again, and then its end detaches it. */
    if (syscall(SYS_gettid) != getpid()) {
        (*jvm)->DetachCurrentThread(jvm);
    }
}

weft_upcall *weft_bind(const char *java_class) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return binder(java_class);
}
