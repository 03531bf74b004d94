/**
 * The job monitor, which sees the state of all ranks. It runs in the launcher, or in the JVM of a job of threads. Ranks
 * send it {@link io.weft.internal.monitor.RankReport}s, and it sends them {@link io.weft.internal.monitor.Notice}s. The
 * program's messages never pass through it. It uses only utilities.
 */
@NullMarked
package io.weft.internal.monitor;

import org.jspecify.annotations.NullMarked;
