package io.weft.c;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An object that C knows by a number. It has one while the program holds a reference, and the numbers are used again. */
abstract class Handle {
    /** The standard keeps those below for predefined objects. */
    private static final int FIRST_FREE = 4096;

    private static volatile @Nullable Handle[] table = new Handle[2 * FIRST_FREE];
    private static int[] vacant = new int[FIRST_FREE];
    private static int vacancies;
    private static int next = FIRST_FREE;

    private int number;
    private int references;

    static @Nullable Handle peek(long number) {
        @Nullable Handle[] known = table;
        return number >= 0 && number < known.length ? known[(int) number] : null;
    }

    static <T extends Handle> T find(long number, Class<T> kind, int errorClass, String noun) {
        Handle found = peek(number);
        if (!kind.isInstance(found)) {
            throw new Failure(
                    errorClass,
                    "0x" + Long.toHexString(number) + " is no " + noun + ": it is null, freed, or of another kind");
        }
        return kind.cast(found);
    }

    /** Makes this a predefined object. */
    final void define(long constant) {
        synchronized (Handle.class) {
            number = (int) constant;
            table[number] = this;
        }
    }

    final boolean isPredefined() {
        return number > 0 && number < FIRST_FREE;
    }

    final long number() {
        return number;
    }

    /** Adds a reference, and returns the number. */
    final long retain() {
        synchronized (Handle.class) {
            if (!isPredefined() && references++ == 0) {
                number = vacancies > 0 ? vacant[--vacancies] : next++;
                if (number == table.length) {
                    table = Arrays.copyOf(table, 2 * number);
                }
                table[number] = this;
            }
            return number;
        }
    }

    final void release() {
        synchronized (Handle.class) {
            if (!isPredefined() && --references == 0) {
                table[number] = null;
                if (vacancies == vacant.length) {
                    vacant = Arrays.copyOf(vacant, 2 * vacancies);
                }
                vacant[vacancies++] = number;
            }
        }
    }

    final boolean isLastReference() {
        synchronized (Handle.class) {
            return references == 1;
        }
    }

    /** Drops the program's reference, and sets its variable to the null handle. */
    final void free(Cell variable, long none) {
        release();
        variable.set(none);
    }

    final void requireFreeable(int errorClass) {
        if (isPredefined()) {
            throw new Failure(errorClass, "a predefined object cannot be freed");
        }
    }
}
