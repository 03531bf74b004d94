package io.weft.internal.collective.schedule;

/** What a communicator extends, so that Weft's floors above it can reach its team by {@link Team#of}, and programs cannot. */
public abstract class TeamHolder {
    final Team held;

    protected TeamHolder(Team held) {
        this.held = held;
    }
}
