/** Runs a JUnit test method on several ranks, as threads of the test's JVM. Uses only Weft's exported API. */
@NullMarked
package io.weft.junit;

import org.jspecify.annotations.NullMarked;
