/** What windows, files and OpenSHMEM share. */
@NullMarked
package io.weft.mpi.common;

import org.jspecify.annotations.NullMarked;
