/** {@code weft bench}: the benchmarks of IMB-MPI1, on the exported API. */
@NullMarked
package io.weft.cli.bench;

import org.jspecify.annotations.NullMarked;
