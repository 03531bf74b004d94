#define _GNU_SOURCE
#include "ptx.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SLOTS = 96, MOST_STEPS = 96, MOST_OPERANDS = 4, LONGEST_NAME = 32 };

/* Special registers, parameters, registers, labels and constants each have a slot. These come first. */
enum { THREAD, BLOCK, BLOCKS, FIRST_PARAMETER };

#define OPERATIONS(X) \
    X(RETURN, "ret", 0) X(BRANCH, "bra", 1) X(PARAMETER, "ld.param", 2) X(LOAD, "ld.global", 2) X(STORE, "st.global", 2) \
    X(MOVE, "mov", 2) X(TO_GLOBAL, "cvta.to.global", 2) X(ADD, "add", 3) X(ADD_REAL, "add.rn", 3) X(MULTIPLY, "mul.lo", 3) \
    X(MULTIPLY_REAL, "mul.rn", 3) X(MULTIPLY_WIDE, "mul.wide", 3) X(MAD, "mad.lo", 4) X(MAD_WIDE, "mad.wide", 4) X(DIVIDE, "div", 3) \
    X(REMAINDER, "rem", 3) X(MIN, "min", 3) X(MAX, "max", 3) X(AND, "and", 3) X(OR, "or", 3) X(XOR, "xor", 3) X(SELECT, "selp", 4) \
    X(EQUAL, "setp.eq", 3) X(UNEQUAL, "setp.ne", 3) X(LESS, "setp.lt", 3) X(GREATER, "setp.gt", 3) X(NOT_LESS, "setp.ge", 3) \
    X(UNORDERED, "setp.nan", 3)
#define AS_CONSTANT(constant, name, operands) constant,
#define AS_ROW(constant, name, operands) {name, operands},

enum operation { OPERATIONS(AS_CONSTANT) OPERATION_COUNT };

static const struct {
    const char *name;
    int operands;
} operations[] = {OPERATIONS(AS_ROW)};

struct step {
    enum operation operation;
    /* The letter of its type: b, u, s, f, or p for a predicate. */
    char kind;
    int bits;
    /* The slot of its predicate, or -1. */
    int guard;
    int operands[MOST_OPERANDS];
    int64_t displacement;
};

struct ptx_kernel {
    char name[LONGEST_NAME];
    int parameters, slots, length;
    char names[MOST_SLOTS][LONGEST_NAME];
    bool declared[MOST_SLOTS];
    uint64_t initial[MOST_SLOTS];
    struct step steps[MOST_STEPS];
};

static const char SEPARATORS[] = " \t\n,[]{}()";

static int slot_of(struct ptx_kernel *kernel, const char *name) {
    for (int slot = 0; slot < kernel->slots; slot++) {
        if (strcmp(kernel->names[slot], name) == 0) {
            return slot;
        }
    }
    if (kernel->slots == MOST_SLOTS) {
        abort();
    }
    int slot = kernel->slots++;
    snprintf(kernel->names[slot], LONGEST_NAME, "%s", name);
    kernel->declared[slot] = isdigit(*name);
    /* A register starts with no defined value. */
    kernel->initial[slot] = isdigit(*name) ? strtoull(name, NULL, 0) : 0xDEADBEEFDEADBEEF;
    return slot;
}

static int declare(struct ptx_kernel *kernel, const char *name) {
    int slot = slot_of(kernel, name);
    kernel->declared[slot] = true;
    return slot;
}

static bool parse_operation(struct step *step, char *word) {
    char *type = strrchr(word, '.');
    if (type != NULL) {
        *type++ = '\0';
        step->kind = *type;
        step->bits = *type == 'p' ? 1 : atoi(type + 1);
    }
    for (step->operation = 0; step->operation < OPERATION_COUNT; step->operation++) {
        if (strcmp(operations[step->operation].name, word) == 0) {
            bool of_reals = step->operation == ADD_REAL || step->operation == MULTIPLY_REAL || step->operation == UNORDERED;
            bool of_integers = step->operation >= ADD && step->operation <= XOR && !of_reals;
            return step->kind == 'f' ? !of_integers : !of_reals;
        }
    }
    return false;
}

static bool parse_statement(struct ptx_kernel *kernel, char *text) {
    char *rest;
    char *word = strtok_r(text, SEPARATORS, &rest);
    if (word != NULL && word[strlen(word) - 1] == ':') {
        word[strlen(word) - 1] = '\0';
        kernel->initial[declare(kernel, word)] = kernel->length;
        word = strtok_r(NULL, SEPARATORS, &rest);
    }
    if (word == NULL) {
        return true;
    }
    if (strcmp(word, ".reg") == 0) {
        strtok_r(NULL, SEPARATORS, &rest);
        while ((word = strtok_r(NULL, SEPARATORS, &rest)) != NULL) {
            declare(kernel, word);
        }
        return true;
    }
    struct step step = {.guard = -1};
    if (*word == '@') {
        step.guard = slot_of(kernel, word + 1);
        word = strtok_r(NULL, SEPARATORS, &rest);
    }
    if (word == NULL || kernel->length == MOST_STEPS || !parse_operation(&step, word)) {
        return false;
    }
    int count = 0;
    while (count < MOST_OPERANDS && (word = strtok_r(NULL, SEPARATORS, &rest)) != NULL) {
        char *plus = strchr(word, '+');
        if (plus != NULL) {
            *plus = '\0';
            step.displacement = atol(plus + 1);
        }
        step.operands[count++] = slot_of(kernel, word);
    }
    kernel->steps[kernel->length++] = step;
    return count == operations[step.operation].operands;
}

static bool parse(struct ptx_kernel *kernel, char *text) {
    char *entry = strstr(text, ".entry");
    char *body = strchr(text, '{');
    if (strstr(text, ".version") == NULL || strstr(text, ".address_size 64") == NULL || entry == NULL || body == NULL
            || sscanf(entry, ".entry %31[a-z_]", kernel->name) != 1) {
        return false;
    }
    *body++ = '\0';
    declare(kernel, "%tid.x");
    declare(kernel, "%ctaid.x");
    declare(kernel, "%nctaid.x");
    for (char *at = strstr(entry, ".param"); at != NULL; at = strstr(at + 1, ".param")) {
        char name[LONGEST_NAME];
        if (kernel->parameters++ == PTX_MOST_PARAMETERS || sscanf(at, ".param .u64 %31[a-zA-Z_]", name) != 1) {
            return false;
        }
        declare(kernel, name);
    }
    while (body != NULL) {
        if (!parse_statement(kernel, strsep(&body, ";"))) {
            return false;
        }
    }
    return memchr(kernel->declared, false, kernel->slots) == NULL;
}

struct ptx_kernel *ptx_parse(const char *text) {
    struct ptx_kernel *kernel = calloc(1, sizeof *kernel);
    char *copy = strdup(text);
    if (!parse(kernel, copy)) {
        free(kernel);
        kernel = NULL;
    }
    free(copy);
    return kernel;
}

const char *ptx_name(const struct ptx_kernel *kernel) {
    return kernel->name;
}

int ptx_parameters(const struct ptx_kernel *kernel) {
    return kernel->parameters;
}

/* Cuts a value to a step's type, and widens it again by its sign or with zeros. */
static inline uint64_t typed(const struct step *step, uint64_t value) {
    int spare = (64 - step->bits) & 63;
    return step->kind == 's' ? (uint64_t) ((int64_t) (value << spare) >> spare) : value << spare >> spare;
}

union number {
    uint64_t bits;
    double wide;
    float narrow;
};

static double real(const struct step *step, uint64_t bits) {
    return step->bits == 64 ? (union number) {bits}.wide : (union number) {bits}.narrow;
}

/* A sum or a product of two floats is the same when it is rounded to a double first. */
static uint64_t bits_of(const struct step *step, double value) {
    return step->bits == 64 ? (union number) {.wide = value}.bits : (uint32_t) (union number) {.narrow = (float) value}.bits;
}

#define COMPARE(relation) \
    (step->kind == 'f' ? real(step, a) relation real(step, b) : step->kind == 's' ? (int64_t) a relation (int64_t) b : a relation b)

static inline uint64_t compute(const struct step *step, uint64_t a, uint64_t b, uint64_t c) {
    switch (step->operation) {
    case ADD: return typed(step, a + b);
    case MULTIPLY: return typed(step, a * b);
    case MULTIPLY_WIDE: return a * b;
    case MAD: return typed(step, a * b + c);
    case MAD_WIDE: return a * b + c;
    case DIVIDE: return step->kind == 's' ? (uint64_t) ((int64_t) a / (int64_t) b) : a / b;
    case REMAINDER: return step->kind == 's' ? (uint64_t) ((int64_t) a % (int64_t) b) : a % b;
    case ADD_REAL: return bits_of(step, real(step, a) + real(step, b));
    case MULTIPLY_REAL: return bits_of(step, real(step, a) * real(step, b));
    case MIN: return COMPARE(<) ? a : b;
    case MAX: return COMPARE(>) ? a : b;
    case AND: return a & b;
    case OR: return a | b;
    case XOR: return a ^ b;
    case SELECT: return c ? a : b;
    case EQUAL: return COMPARE(==);
    case UNEQUAL: return COMPARE(<) || COMPARE(>);
    case LESS: return COMPARE(<);
    case GREATER: return COMPARE(>);
    case NOT_LESS: return COMPARE(>=);
    case UNORDERED: return __builtin_isunordered(real(step, a), real(step, b));
    default: return a;
    }
}

static bool run_thread(const struct ptx_kernel *kernel, uint64_t slots[], ptx_memory *memory) {
    for (int next = 0; next < kernel->length;) {
        const struct step *step = &kernel->steps[next++];
        const int *operands = step->operands;
        if (step->guard >= 0 && !slots[step->guard]) {
            continue;
        }
        if (step->operation == RETURN) {
            break;
        } else if (step->operation == BRANCH) {
            next = (int) slots[operands[0]];
        } else if (step->operation == LOAD || step->operation == STORE) {
            bool loading = step->operation == LOAD;
            void *place = memory(slots[operands[loading]] + step->displacement, step->bits / 8);
            if (place == NULL) {
                return false;
            }
            uint64_t value = slots[operands[1]];
            memcpy(loading ? &value : place, loading ? place : &value, step->bits / 8);
            if (loading) {
                slots[operands[0]] = typed(step, value);
            }
        } else {
            slots[operands[0]] = compute(step, typed(step, slots[operands[1]]), typed(step, slots[operands[2]]), slots[operands[3]]);
        }
    }
    return true;
}

void ptx_run(const struct ptx_kernel *kernel, unsigned blocks, unsigned threads, const uint64_t parameters[], ptx_memory *memory) {
    uint64_t slots[MOST_SLOTS];
    for (uint64_t index = (uint64_t) blocks * threads; index-- > 0;) {
        memcpy(slots, kernel->initial, kernel->slots * sizeof *slots);
        memcpy(slots + FIRST_PARAMETER, parameters, kernel->parameters * sizeof *slots);
        slots[THREAD] = index % threads;
        slots[BLOCK] = index / threads;
        slots[BLOCKS] = blocks;
        if (!run_thread(kernel, slots, memory)) {
            return;
        }
    }
}
