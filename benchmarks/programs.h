/* Two whole programs for two ranks. Programs.java is the same in Java. */
enum { SIDE = 128, ROWS = SIDE / 2, STEPS = 100, KEYS = 100000, SAMPLES = 32, DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

static double plates[2][ROWS + 2][SIDE];
static int keys[KEYS], sorted[KEYS], arrived[2 * KEYS], spare[2 * KEYS], held;

static void relax(const double *above, const double *row, const double *below, double *restrict next) {
    for (int x = 1; x < SIDE - 1; x++) {
        next[x] = 0.25 * (above[x] + below[x] + row[x - 1] + row[x + 1]);
    }
}

/* The plate's top and bottom are hot, so the ranks' halves mirror each other. */
static void heat(int rounds) {
    for (int round = 0; round < rounds; round++) {
        for (int plate = 0; plate < 2; plate++) {
            for (int y = 0; y < ROWS + 2; y++) {
                for (int x = 0; x < SIDE; x++) {
                    plates[plate][y][x] = y == 0 ? 100 : 1;
                }
            }
        }
        for (int step = 0; step < STEPS; step++) {
            double(*now)[SIDE] = plates[step % 2];
            MPI_Sendrecv(now[ROWS], SIDE, MPI_DOUBLE, 1 - rank, 0, now[ROWS + 1], SIDE, MPI_DOUBLE, 1 - rank, 0,
                         MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            for (int y = 1; y <= ROWS; y++) {
                relax(now[y - 1], now[y], now[y + 1], plates[1 - step % 2][y]);
            }
            if (step % 10 == 9) {
                require(largest(now[1][SIDE / 2]) == now[1][SIDE / 2], "heat");
            }
        }
    }
}

static void radix_pass(const int *from, int *to, int length, int shift) {
    int starts[DIGITS + 1] = {0};
    for (int i = 0; i < length; i++) {
        starts[(from[i] >> shift & (DIGITS - 1)) + 1]++;
    }
    for (int digit = 0; digit < DIGITS; digit++) {
        starts[digit + 1] += starts[digit];
    }
    for (int i = 0; i < length; i++) {
        to[starts[from[i] >> shift & (DIGITS - 1)]++] = from[i];
    }
}

/* The input stays as it is, unless it is the scratch. */
static void radix_sort(const int *from, int *to, int *scratch, int length) {
    radix_pass(from, to, length, 0);
    radix_pass(to, scratch, length, DIGIT_BITS);
    radix_pass(scratch, to, length, 2 * DIGIT_BITS);
}

static void sample_sort(int rounds) {
    for (int round = 0; round < rounds; round++) {
        int own[SAMPLES], samples[2 * SAMPLES], ordered[2 * SAMPLES], below = 0, counts[2];
        radix_sort(keys, sorted, spare, KEYS);
        for (int i = 0; i < SAMPLES; i++) {
            own[i] = sorted[i * (KEYS / SAMPLES)];
        }
        MPI_Allgather(own, SAMPLES, MPI_INT, samples, SAMPLES, MPI_INT, MPI_COMM_WORLD);
        radix_sort(samples, ordered, samples, 2 * SAMPLES);
        while (below < KEYS && sorted[below] < ordered[SAMPLES]) {
            below++;
        }
        int sent[] = {below, KEYS - below};
        MPI_Alltoall(sent, 1, MPI_INT, counts, 1, MPI_INT, MPI_COMM_WORLD);
        MPI_Alltoallv(sorted, sent, (int[]) {0, below}, MPI_INT, arrived, counts, (int[]) {0, counts[0]}, MPI_INT,
                      MPI_COMM_WORLD);
        held = counts[0] + counts[1];
        radix_sort(arrived, spare, arrived, held);
    }
}

static void measure_program(const char *name, int is_heat) {
    unsigned state = rank + 1;
    for (int i = 0; i < KEYS; i++) {
        state = state * 1664525 + 1013904223;
        keys[i] = state >> 1;
    }
    report(name, is_heat ? heat : sample_sort, 1);
    if (is_heat) {
        require(plates[0][1][SIDE / 2] > 80 && plates[0][1][SIDE / 2] < 100, name);
        return;
    }
    for (int i = 1; i < held; i++) {
        require(spare[i - 1] <= spare[i], name);
    }
    require(largest(rank == 0 ? spare[held - 1] : 0) <= largest(rank == 1 ? spare[0] : 0), name);
    require(largest(rank == 0 ? held : 0) + largest(rank == 1 ? held : 0) == 2 * KEYS, name);
}
