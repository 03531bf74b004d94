package io.weft.messaging.protocol;

/** Something that a thread waits for while it drives the engine. */
@FunctionalInterface
public interface Condition {
    boolean isMet();

    /** Returns the time after which it will be met whatever arrives. */
    default long nanosLeft() {
        return Long.MAX_VALUE;
    }

    /** Learns that the thread may now sleep, or no longer will. A condition that no frame brings about needs this. */
    default void setSleeping(boolean sleeping) {}
}
