package io.weft.internal.config;

/** The values of {@link Setting#ATOMIC_MODE}. */
public enum AtomicMode {
    GUESS,
    CPU,
    DEVICE
}
