/** A rank's side of the talk with the arbiter: what it says of itself, and what it learns of the others. */
@NullMarked
package io.weft.internal.monitor.client;

import org.jspecify.annotations.NullMarked;
