/** The job that the JVM's ahead-of-time cache is made from. It may use all of MPI. */
@NullMarked
package io.weft.internal.aot;

import org.jspecify.annotations.NullMarked;
