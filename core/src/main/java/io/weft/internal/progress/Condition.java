package io.weft.internal.progress;

import java.util.Collection;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Something that a thread waits for while it drives the engine. */
@FunctionalInterface
public interface Condition {
    /** A wait does not ask again once this has returned true, so it may take what it waits for, such as a lock. */
    boolean isMet();

    /** Arranges that a waiter is woken when it may be met. If it returns false, the waiter polls instead. */
    default boolean subscribe(Waiter waiter) {
        return false;
    }

    /** Returns how long a thread may sleep between two looks. A condition that nobody announces needs a short time. */
    default long longestNapNanos() {
        return Long.MAX_VALUE;
    }

    /** Learns that the thread may now sleep, or no longer will. A condition that no frame brings about needs this. */
    default void setSleeping(boolean sleeping) {}

    /** Lists what it needs, and tells whether only other ranks can bring that about. If in doubt, it says no. */
    default boolean explain(List<Wait> waits) {
        return false;
    }

    /** Returns a condition that needs nothing but some others. */
    static Condition among(BooleanSupplier met, Supplier<? extends Collection<? extends Condition>> parts) {
        return new Condition() {
            @Override
            public boolean isMet() {
                return met.getAsBoolean();
            }

            @Override
            public boolean explain(List<Wait> waits) {
                return explainAll(parts.get(), waits);
            }
        };
    }

    /** Is {@link #explain} for several conditions. */
    static boolean explainAll(Collection<? extends Condition> parts, List<Wait> waits) {
        boolean all = true;
        for (Condition part : parts) {
            all &= part.explain(waits);
        }
        return all;
    }
}
