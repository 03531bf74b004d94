/**
 * Messaging without a launcher or a job, after UCX's UCP API: tagged and active messages, streams and remote memory.
 * Start with {@link io.weft.messaging.Messaging}.
 */
@NullMarked
package io.weft.messaging;

import org.jspecify.annotations.NullMarked;
