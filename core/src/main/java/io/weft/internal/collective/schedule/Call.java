package io.weft.internal.collective.schedule;

import io.weft.ErrorClass;
import io.weft.WeftException;

/**
 * The kinds of collective call. A signature says which one a rank is in, and travels with all that it sends, so that a
 * rank in a different call finds out.
 *
 * <pre>
 *  signature = call:4 | root + 1, or 0:17 | digest of the size, the type and the reduction:11
 * </pre>
 */
public enum Call {
    BARRIER(1, "barrier"),
    BROADCAST(2, "broadcast"),
    REDUCE(3, "reduce"),
    ALL_REDUCE(4, "allReduce"),
    REDUCE_SCATTER(5, "reduceScatter"),
    SCAN(6, "scan"),
    EXCLUSIVE_SCAN(7, "exclusiveScan"),
    GATHER(8, "gather"),
    SCATTER(9, "scatter"),
    ALL_GATHER(10, "allGather"),
    ALL_TO_ALL(11, "allToAll"),
    NEIGHBOR_ALL_GATHER(12, "neighborAllGather"),
    NEIGHBOR_ALL_TO_ALL(13, "neighborAllToAll");

    public static final int NO_ROOT = -1;
    private static final int DIGEST_BITS = 11;
    private static final int ROOT_BITS = 17;
    private static final int ROOT_MASK = (1 << ROOT_BITS) - 1;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final int code;
    private final String title;

    Call(int code, String title) {
        this.code = code;
        this.title = title;
    }

    /** Makes a signature. The details are whatever else must be the same on every rank. */
    public int signature(int root, long details) {
        int digest = (int) ((details * GOLDEN_RATIO) >>> (Long.SIZE - DIGEST_BITS));
        return (code << ROOT_BITS | ((root + 1) & ROOT_MASK)) << DIGEST_BITS | Math.min(digest, (1 << DIGEST_BITS) - 2);
    }

    /** Returns a signature of the same kind of call that matches none of its own. */
    public static int ofSetup(int signature) {
        return (signature & ~(ROOT_MASK << DIGEST_BITS)) | ((1 << DIGEST_BITS) - 1);
    }

    /** Makes the error for a member that is in another call. */
    public static WeftException mismatch(Team team, int own, int member, int theirs) {
        String other =
                (own ^ theirs) >>> DIGEST_BITS == 0 ? "it with another size, type or reduction" : describe(theirs);
        return team.breakDown(
                ErrorClass.MISMATCH,
                "called " + describe(own) + ", but rank " + team.jobRankOf(member) + " called " + other);
    }

    public static String describe(int signature) {
        int root = ((signature >>> DIGEST_BITS) & ROOT_MASK) - 1;
        for (Call call : values()) {
            if (call.code == signature >>> (DIGEST_BITS + ROOT_BITS)) {
                return root == NO_ROOT ? call.title : call.title + " with root " + root;
            }
        }
        return "a collective";
    }

    @Override
    public String toString() {
        return title;
    }
}
