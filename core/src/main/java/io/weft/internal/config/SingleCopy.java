package io.weft.internal.config;

/** The values of {@link Setting#SINGLE_COPY}. */
public enum SingleCopy {
    AUTO,
    ALWAYS,
    NEVER
}
