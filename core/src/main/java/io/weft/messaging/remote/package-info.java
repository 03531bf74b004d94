/** Put, get and atomics on a peer's registered memory: directly where it is shared, by RDMA devices, or by frames. */
@NullMarked
package io.weft.messaging.remote;

import org.jspecify.annotations.NullMarked;
