/**
 * The Java side of {@code libweft_shmem}: OpenSHMEM's C routines as a binding on {@link io.weft.shmem}. The table {@code functions.txt}
 * reduces the routines of all types to a few calls on addresses and bytes. The C side accesses mapped memory by itself, through the
 * table in {@link io.weft.c.shmem.SharedState}.
 */
@NullMarked
package io.weft.c.shmem;

import org.jspecify.annotations.NullMarked;
