/**
 * Control connections between the ranks themselves, and the job monitor that one of them runs where Weft's launcher does not. Uses the
 * messages of the package {@code launcher}.
 */
@NullMarked
package io.weft.internal.bootstrap.peer;

import org.jspecify.annotations.NullMarked;
