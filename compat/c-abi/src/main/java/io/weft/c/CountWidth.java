package io.weft.c;

/** Whether a function was called in its form with large counts, whose name ends in {@code _c}. */
enum CountWidth {
    SMALL,
    LARGE
}
