/** The events by which a rank tells JDK Flight Recorder of its calls and messages. Nothing here is loaded unless a job is traced. */
@NullMarked
package io.weft.internal.trace;

import org.jspecify.annotations.NullMarked;
