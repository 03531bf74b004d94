/** Put, get and atomics on a peer's registered memory: directly where it is shared, and otherwise by frames. */
@NullMarked
package io.weft.messaging.remote;

import org.jspecify.annotations.NullMarked;
