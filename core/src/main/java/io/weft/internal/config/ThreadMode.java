package io.weft.internal.config;

/** The values of {@link Setting#THREADS}. */
public enum ThreadMode {
    AUTO,
    SERIALIZED,
    MULTIPLE
}
