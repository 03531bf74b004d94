/**
 * Runs several ranks of a launched job in one JVM ({@code --ranks-per-jvm}), each with its own class loader and
 * standard streams. Uses the package {@code launcher}.
 */
@NullMarked
package io.weft.internal.bootstrap.sharedjvm;

import org.jspecify.annotations.NullMarked;
