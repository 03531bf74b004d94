/** What Open MPI's Java API, MPJ Express's and the C library have in common, and programs of the native API do not need. */
@NullMarked
package io.weft.internal.binding;

import org.jspecify.annotations.NullMarked;
