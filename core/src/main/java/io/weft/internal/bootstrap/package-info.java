/**
 * A rank, and the {@link io.weft.internal.bootstrap.Job} that tells it who it is and where the other ranks are. Each
 * way to start a job has a sub-package, and this package uses none of them. It uses the monitor, messaging and below.
 */
@NullMarked
package io.weft.internal.bootstrap;

import org.jspecify.annotations.NullMarked;
