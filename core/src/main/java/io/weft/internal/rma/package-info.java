/** Put, get and atomics on a peer's registered memory: directly where it is shared, by RDMA devices, or by frames. */
@NullMarked
package io.weft.internal.rma;

import org.jspecify.annotations.NullMarked;
