package io.weft.mpi;

import io.weft.ErrorClass;

/**
 * A persistent send or receive whose buffer consists of equal partitions. Each travels as soon as the sender says that it
 * is ready. The two sides may have different numbers of partitions, and the receive may be longer than the send.
 */
public final class PartitionedRequest extends PersistentRequest {
    private final Partitions partitions;

    PartitionedRequest(CommunicatorState owner, Partitions partitions) {
        super(owner, () -> new Request(owner, partitions.start()));
        this.partitions = partitions;
    }

    /** Sends a partition of an active send. It must not change until the request has ended. */
    public void ready(int partition) {
        var _ = owner.call(() -> {
            if (!(checked("ready", partition) instanceof Partitions.Outgoing outgoing) || !isActive()) {
                throw owner.error(ErrorClass.REQUEST, "ready needs a partitioned send that is active");
            }
            outgoing.send(partition);
            return this;
        });
    }

    /** Tells whether a partition of a receive may be read. That holds for all once the request is not active. */
    public boolean hasArrived(int partition) {
        return owner.call(() -> {
            if (!(checked("hasArrived", partition) instanceof Partitions.Incoming incoming)) {
                throw owner.error(ErrorClass.REQUEST, "hasArrived needs a partitioned receive");
            }
            return !isActive() || owner.caller.work(() -> incoming.has(partition), false);
        });
    }

    private Partitions checked(String call, int partition) {
        if (partition < 0 || partition >= partitions.count) {
            throw owner.error(
                    ErrorClass.ARGUMENT, call + " of partition " + partition + ", but there are " + partitions.count);
        }
        return partitions;
    }
}
