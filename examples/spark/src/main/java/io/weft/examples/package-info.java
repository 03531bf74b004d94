/** An example of Weft inside Spark's executors. */
@NullMarked
package io.weft.examples;

import org.jspecify.annotations.NullMarked;
