/**
 * The one place that sees a whole job: the launcher, or the thread that runs a job of threads. Ranks send it {@link
 * io.weft.internal.monitor.RankReport}s, and it sends them {@link io.weft.internal.monitor.Notice}s. No message of the program passes here.
 */
@NullMarked
package io.weft.internal.monitor;

import org.jspecify.annotations.NullMarked;
