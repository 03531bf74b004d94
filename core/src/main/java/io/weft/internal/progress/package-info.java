/**
 * How threads share an engine and wait for it: completions, the lock, idling, time limits, interruption and the
 * background thread. It knows nothing of messages, and uses only the base layer.
 */
@NullMarked
package io.weft.internal.progress;

import org.jspecify.annotations.NullMarked;
