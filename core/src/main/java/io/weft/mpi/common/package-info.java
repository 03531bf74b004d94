/** What windows, files and OpenSHMEM share. Like them, it uses only the exported calls of {@code io.weft.mpi}. */
@NullMarked
package io.weft.mpi.common;

import org.jspecify.annotations.NullMarked;
