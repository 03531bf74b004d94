/**
 * The one place that sees a whole job: the launcher, or the thread that runs a job of threads. Ranks send it {@link
 * io.weft.job.arbiter.Statement}s, and it sends them {@link io.weft.job.arbiter.Notice}s. No message of the program passes here.
 */
@NullMarked
package io.weft.job.arbiter;

import org.jspecify.annotations.NullMarked;
