package io.weft.internal.transport.ring;

import io.weft.internal.util.SharedDoorbell;
import io.weft.internal.util.Version;
import io.weft.internal.util.Words;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/**
 * The memory through which one rank receives. Its size does not depend on the number of peers.
 *
 * <pre>
 *    0  version   the wire version
 *    8  magic     tells an inbox from other shared memory
 *   16  closed    not 0 once the owner has left
 *   24  spares    how many small rings lie at the end, to take the place of the common one
 *   32  common    0 while writers take turns on the first ring, or else the number of a spare, from 1
 *  128  tickets   counts the links made to this inbox
 *  256  bell      the owner's doorbell
 *  384  rings     first the common one, on which writers take turns; then per-pair rings, which one busy writer each keeps
 * </pre>
 */
public record InboxMemory(MemorySegment segment) {
    static final RingLayout LAYOUT = RingLayout.STANDARD;
    static final int COMMON_RING = 0;

    private static final long VERSION = 0;
    private static final long MAGIC = 8;
    private static final long CLOSED = 16;
    private static final long SPARES = 24;
    private static final long COMMON = 32;
    private static final long TICKETS = Words.PADDING;
    private static final long BELL = 2 * Words.PADDING;
    private static final long RINGS = 3 * Words.PADDING;
    private static final long MAGIC_VALUE = 0x57454654_494E4258L;
    private static final int MOST_PAIR_RINGS = 4;

    /** The ranks of a job wait for one that is stopped anyway, so only the inbox of a worker has spares. */
    public static final int SPARES_OF_WORKER = 7;

    /** The smallest that takes every frame of a link. */
    private static final RingLayout SPARE_LAYOUT = new RingLayout(64, 64 * 1024);

    /** With more neighbors than any machine has cores, ranks wait for the scheduler and per-pair rings gain nothing. */
    private static final int MOST_NEIGHBORS_FOR_PAIR_RINGS = 512;

    public static long bytesFor(int neighbors, int spares) {
        int pairRings = neighbors > MOST_NEIGHBORS_FOR_PAIR_RINGS ? 0 : Math.min(neighbors, MOST_PAIR_RINGS);
        return RINGS + (1 + pairRings) * LAYOUT.bytes() + spares * SPARE_LAYOUT.bytes();
    }

    /** Makes an inbox of zeroed memory. */
    public static InboxMemory create(MemorySegment segment, int spares) {
        Words.set(segment, SPARES, spares);
        Words.set(segment, MAGIC, MAGIC_VALUE);
        Words.setRelease(segment, VERSION, Version.WIRE);
        return new InboxMemory(segment);
    }

    /** Checks that memory is an inbox of this wire version. */
    public static InboxMemory verify(MemorySegment segment) throws IOException {
        if (segment.byteSize() < bytesFor(0, 0) || Words.getAcquire(segment, MAGIC) != MAGIC_VALUE) {
            throw new IOException("the memory at its address belongs to something else");
        }
        Version.requireWire((int) Words.getAcquire(segment, VERSION), "it");
        return new InboxMemory(segment);
    }

    public SharedDoorbell bell() {
        return new SharedDoorbell(segment.asSlice(BELL, SharedDoorbell.BYTES));
    }

    int rings() {
        return (int) ((segment.byteSize() - RINGS - spares() * SPARE_LAYOUT.bytes()) / LAYOUT.bytes());
    }

    boolean hasRingForEveryNeighbor() {
        return rings() <= MOST_PAIR_RINGS;
    }

    int spares() {
        return (int) Words.get(segment, SPARES);
    }

    /** Returns the number of the ring on which writers take turns now. */
    int common() {
        return (int) Words.getAcquire(segment, COMMON);
    }

    void setCommon(int number) {
        Words.setRelease(segment, COMMON, number);
    }

    MemorySegment commonRing(int number) {
        return number == 0
                ? ring(COMMON_RING)
                : segment.asSlice(segment.byteSize() - number * SPARE_LAYOUT.bytes(), SPARE_LAYOUT.bytes());
    }

    static RingLayout layoutOfCommon(int number) {
        return number == 0 ? LAYOUT : SPARE_LAYOUT;
    }

    MemorySegment ring(int index) {
        return segment.asSlice(RINGS + index * LAYOUT.bytes(), LAYOUT.bytes());
    }

    int drawTicket() {
        return (int) Words.getAndAdd(segment, TICKETS, 1) + 1;
    }

    public void markClosed() {
        Words.setRelease(segment, CLOSED, 1);
    }

    boolean isClosed() {
        return Words.getAcquire(segment, CLOSED) != 0;
    }
}
