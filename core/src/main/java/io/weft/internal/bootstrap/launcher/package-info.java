/**
 * The protocol between a rank and {@code weft run}, and the rank's side of it. The module {@code cli} has the
 * launcher's side. Uses the parent package and the monitor.
 */
@NullMarked
package io.weft.internal.bootstrap.launcher;

import org.jspecify.annotations.NullMarked;
