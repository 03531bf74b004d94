/**
 * The Java side of {@code libmpi_abi}: MPI's C functions as a binding on the native API. The table {@code functions.txt} names
 * the method of each, in one of the classes that end in {@code Calls}, and {@link io.weft.c.WrapperGenerator} converts its arguments.
 *
 * <p>The public classes also serve the other C libraries, each of which has a package below this one and a {@link io.weft.c.Binding}.
 */
@NullMarked
package io.weft.c;

import org.jspecify.annotations.NullMarked;
