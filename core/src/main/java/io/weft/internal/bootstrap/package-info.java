/** Who a rank is and where the others are, for jobs of threads and jobs of processes. Uses messaging and below. */
@NullMarked
package io.weft.internal.bootstrap;

import org.jspecify.annotations.NullMarked;
