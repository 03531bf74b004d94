/** The collectives of a team, on spans of bytes: picks an algorithm for each call and runs it. Uses the job and below. */
@NullMarked
package io.weft.internal.collective;

import org.jspecify.annotations.NullMarked;
