/**
 * Remote memory access, for windows, OpenSHMEM and the messaging library: put, get, atomics, accumulates, strided forms and flush.
 * An access is a load or a store where the memory can be mapped, work for an RDMA device where there is one, and otherwise a request
 * that the target's engine serves. It uses the tag layer to send frames, and the layers below that.
 */
@NullMarked
package io.weft.internal.rma;

import org.jspecify.annotations.NullMarked;
