/** What windows, files and OpenSHMEM share. */
@NullMarked
package io.weft.internal.mpi;

import org.jspecify.annotations.NullMarked;
