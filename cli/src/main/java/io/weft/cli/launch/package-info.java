/** Starts the processes of a job, serves them, relays their output, and sees that nothing outlives the job. */
@NullMarked
package io.weft.cli.launch;

import org.jspecify.annotations.NullMarked;
