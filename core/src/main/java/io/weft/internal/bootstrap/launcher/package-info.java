/**
 * The control messages of {@code weft run} and its daemons, and a rank's side of that protocol. The module {@code cli} has the
 * launcher's side. Uses the parent package and the monitor.
 */
@NullMarked
package io.weft.internal.bootstrap.launcher;

import org.jspecify.annotations.NullMarked;
