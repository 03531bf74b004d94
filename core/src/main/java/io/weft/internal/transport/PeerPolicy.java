package io.weft.internal.transport;

/** How an engine treats its peers. Each difference between a rank and a messaging worker is one question here. */
public enum PeerPolicy {
    /** A rank of a job. Its identity, and each peer's, is {@code job id << 32 | rank}. */
    RANK,

    /** A worker of the messaging library. It has one peer for each connection, with a random identity. */
    WORKER;

    /** Returns the identity by which a peer knows this side. The two ends of a worker's connection differ in the last bit. */
    long localIdFor(long own, long peer) {
        return this == WORKER ? peer ^ 1 : own;
    }

    /** Tells whether only silence can show that a peer has died. A launcher watches the ranks of its own job, and no others. */
    boolean needsKeepalive(long own, long peer) {
        return this == WORKER || own >>> Integer.SIZE != peer >>> Integer.SIZE;
    }

    /** Tells whether a close gives up on a peer that is alive but does not read. A rank may compute for hours before it receives. */
    boolean limitsCloseTime() {
        return this == WORKER;
    }

    /** Tells whether a peer may access memory here from the start, through an RDMA device or by single copy. */
    public boolean trustsPeers() {
        return this == RANK;
    }

    /** Tells whether peers come and go, so that nothing may be kept for one that has gone. */
    public boolean hasTransientPeers() {
        return this == WORKER;
    }

    /** Tells whether a shared-memory inbox needs spare rings, so that a stopped sender blocks no other. Ranks wait for a stopped one anyway. */
    public boolean needsSpareRings() {
        return this == WORKER;
    }

    /** Tells whether peers arrive through listeners, and have to be accepted before their messages count. */
    public boolean acceptsConnections() {
        return this == WORKER;
    }

    /** Tells whether two peers may connect to each other at once, each with the other's secret. */
    public boolean connectsFromBothSides() {
        return this == RANK;
    }

    /** Tells whether the number of peers and their hosts are known at the start. */
    public boolean knowsPeersInAdvance() {
        return this == RANK;
    }

    /** Tells whether peers choose the same transports, so that a second-best one need not be opened. */
    public boolean sharesSettingsWithPeers() {
        return this == RANK;
    }

    /** Tells whether a JVM without native access is worth a notice. A library stays quiet about its application's flags. */
    public boolean expectsNativeAccess() {
        return this == RANK;
    }
}
