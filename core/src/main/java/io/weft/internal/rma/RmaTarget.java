package io.weft.internal.rma;

/** The memory of one rank, as an origin reaches it for accesses with any datatype. Any thread may use it. */
public sealed interface RmaTarget permits LocalTarget, RemoteTarget {
    /** Starts an access that lies within the memory. If it does not end at once, it joins the pending ones. */
    void start(Access access, PendingAccesses pending);
}
