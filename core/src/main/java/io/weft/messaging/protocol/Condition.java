package io.weft.messaging.protocol;

/** Something that a thread waits for while it drives the engine. */
@FunctionalInterface
public interface Condition {
    boolean isMet();

    /** Learns that the thread may now sleep, or no longer will. A condition that no frame brings about needs this. */
    default void setSleeping(boolean sleeping) {}
}
