/**
 * The name service behind {@code MPI_Publish_name} and {@code MPI_Lookup_name}. Uses only settings and utilities.
 */
@NullMarked
package io.weft.internal.bootstrap.names;

import org.jspecify.annotations.NullMarked;
