/**
 * A rank's client of the job monitor: it reports stalls and stacks, and learns of failed ranks. It uses the parent
 * package, the progress engine and tag matching.
 */
@NullMarked
package io.weft.internal.monitor.client;

import org.jspecify.annotations.NullMarked;
