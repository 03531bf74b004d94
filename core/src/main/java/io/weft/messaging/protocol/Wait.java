package io.weft.messaging.protocol;

import org.jspecify.annotations.Nullable;

/**
 * One thing that a condition needs from the peers.
 *
 * @param peer null if any may do
 * @param call the name of the collective, for a member
 */
public record Wait(Kind kind, @Nullable Peer peer, long context, long tag, long mask, String call) {
    /** What is needed. */
    public enum Kind {
        MESSAGE,
        RECEIVER,
        MEMBER,
        VOTES,
        MEMORY
    }

    public static Wait forMessage(@Nullable Peer from, long context, long tag, long mask) {
        return new Wait(Kind.MESSAGE, from, context, tag, mask, "");
    }

    public static Wait forMember(Peer member, long context, String call) {
        return new Wait(Kind.MEMBER, member, context, 0, 0, call);
    }

    public static Wait of(Kind kind, long context) {
        return new Wait(kind, null, context, 0, 0, "");
    }
}
