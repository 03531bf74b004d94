package io.weft.internal.rma;

import io.weft.internal.buffer.Span;
import io.weft.internal.transport.DeviceAccess;

/**
 * A peer's region, and what an origin has learnt of how devices reach it. The owner tells that as
 *
 * <pre>
 *  address:64 | key:64 | bytes:64 | rights:64          all 0 if its device does not serve the region
 * </pre>
 *
 * An access that this does not plainly allow goes as a request, so that the owner says what is wrong with it.
 */
final class DeviceAddress {
    static final int WORDS = 4;
    static final long WRITING = 1;
    static final long ATOMICS = 2;

    private static final int ADDRESS = 0;
    private static final int KEY = 1;
    private static final int BYTES = 2;
    private static final int RIGHTS = 3;

    final long region;
    final long[] words = new long[WORDS];
    boolean located;

    DeviceAddress(long region) {
        this.region = region;
    }

    boolean tryPutting(DeviceAccess device, long offset, Span data, DeviceAccess.Outcome outcome) {
        boolean allowed = allows(offset, data.bytes(), WRITING);
        if (allowed) {
            device.put(words[ADDRESS] + offset, words[KEY], data, outcome);
        }
        return allowed;
    }

    boolean tryGetting(DeviceAccess device, long offset, Span buffer, DeviceAccess.Outcome outcome) {
        boolean allowed = allows(offset, buffer.bytes(), 0);
        if (allowed) {
            device.get(words[ADDRESS] + offset, words[KEY], buffer, outcome);
        }
        return allowed;
    }

    /** Verbs have only these two atomics, and only on 64 bits. */
    boolean tryApplying(DeviceAccess device, long offset, Atomic.Request request, DeviceAccess.Outcome outcome) {
        long address = words[ADDRESS] + offset;
        Atomic atomic = request.atomic();
        if (request.width() != Long.BYTES || address % Long.BYTES != 0 || !allows(offset, Long.BYTES, ATOMICS)) {
            return false;
        }
        if (atomic == Atomic.ADD) {
            device.add(address, words[KEY], request.operand(), outcome);
        } else if (atomic == Atomic.COMPARE_AND_SWAP) {
            device.compareAndSwap(address, words[KEY], request.expected(), request.operand(), outcome);
        }
        return atomic == Atomic.ADD || atomic == Atomic.COMPARE_AND_SWAP;
    }

    private boolean allows(long offset, long length, long rights) {
        return length > 0 && length <= words[BYTES] - offset && (words[RIGHTS] & rights) == rights;
    }
}
