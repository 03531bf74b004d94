package io.weft.internal.config;

/** The algorithms that a setting can force on a collective. Each collective allows a few of them. */
public enum Algorithm {
    AUTO,
    SHARED,
    DISSEMINATION,
    TREE,
    LINEAR,
    SCATTER_ALLGATHER,
    SCATTER_GATHER,
    DOUBLING,
    HALVING,
    PAIRWISE,
    BRUCK,
    RING
}
