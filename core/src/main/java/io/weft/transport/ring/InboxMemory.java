package io.weft.transport.ring;

import io.weft.base.SharedBell;
import io.weft.base.Version;
import io.weft.base.Words;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/**
 * The memory through which one rank receives. Its size does not depend on the number of peers.
 *
 * <pre>
 *    0  version   the wire version
 *    8  magic     tells an inbox from other shared memory
 *   16  closed    not 0 once the owner has left
 *  128  tickets   counts the links made to this inbox
 *  256  bell      the owner's doorbell
 *  384  rings     first the common one, on which writers take turns; then lanes, which one busy writer each keeps
 * </pre>
 */
public record InboxMemory(MemorySegment segment) {
    static final RingLayout LAYOUT = RingLayout.STANDARD;
    static final int COMMON_RING = 0;

    private static final long VERSION = 0;
    private static final long MAGIC = 8;
    private static final long CLOSED = 16;
    private static final long TICKETS = Words.PADDING;
    private static final long BELL = 2 * Words.PADDING;
    private static final long RINGS = 3 * Words.PADDING;
    private static final long MAGIC_VALUE = 0x57454654_494E4258L;
    private static final int MOST_LANES = 4;

    /** With more neighbors than any machine has cores, ranks wait for the scheduler and lanes gain nothing. */
    private static final int MOST_NEIGHBORS_FOR_LANES = 512;

    public static long bytesFor(int neighbors) {
        int lanes = neighbors > MOST_NEIGHBORS_FOR_LANES ? 0 : Math.min(neighbors, MOST_LANES);
        return RINGS + (1 + lanes) * LAYOUT.bytes();
    }

    /** Makes an inbox of zeroed memory. */
    public static InboxMemory create(MemorySegment segment) {
        Words.set(segment, MAGIC, MAGIC_VALUE);
        Words.setRelease(segment, VERSION, Version.WIRE);
        return new InboxMemory(segment);
    }

    /** Checks that memory is an inbox of this wire version. */
    public static InboxMemory verify(MemorySegment segment) throws IOException {
        if (segment.byteSize() < bytesFor(0) || Words.getAcquire(segment, MAGIC) != MAGIC_VALUE) {
            throw new IOException("the memory at its address belongs to something else");
        }
        Version.requireWire((int) Words.getAcquire(segment, VERSION), "it");
        return new InboxMemory(segment);
    }

    public SharedBell bell() {
        return new SharedBell(segment.asSlice(BELL, SharedBell.BYTES));
    }

    int rings() {
        return (int) ((segment.byteSize() - RINGS) / LAYOUT.bytes());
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
