package io.weft.internal.progress;

/**
 * One thing that a condition needs from the peers.
 *
 * @param peer its identity, or {@link #ANY_PEER}
 * @param call the name of the collective, for a member
 */
public record Wait(Kind kind, long peer, long context, long tag, long mask, String call) {
    public static final long ANY_PEER = -1;
    /** What is needed. */
    public enum Kind {
        MESSAGE,
        RECEIVER,
        MEMBER,
        VOTES,
        ACCESS,
        MEMORY
    }

    public static Wait forMessage(long from, long context, long tag, long mask) {
        return new Wait(Kind.MESSAGE, from, context, tag, mask, "");
    }

    public static Wait forMember(long member, long context, String call) {
        return new Wait(Kind.MEMBER, member, context, 0, 0, call);
    }

    public static Wait forAccess(long target) {
        return new Wait(Kind.ACCESS, target, 0, 0, 0, "");
    }

    public static Wait of(Kind kind, long context) {
        return new Wait(kind, ANY_PEER, context, 0, 0, "");
    }
}
