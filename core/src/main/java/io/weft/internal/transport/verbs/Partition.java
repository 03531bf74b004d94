package io.weft.internal.transport.verbs;

import java.io.IOException;
import java.util.Optional;
import java.util.OptionalInt;

/** An entry in a port's table of partition keys. A key's top bit means full membership, and the others number the partition. */
record Partition(int index, int key) {
    private static final int FULL_MEMBER = 0x8000;
    private static final int NUMBER = 0x7FFF;

    /** Reading an entry may take a command to the device's firmware. */
    interface Table {
        int keyAt(int index) throws IOException;
    }

    /** Chooses as UCX does: the first entry with full membership, or else the first with limited membership. */
    static Optional<Partition> find(Table table, int length, OptionalInt wanted) throws IOException {
        Optional<Partition> limited = Optional.empty();
        for (int index = 0; index < length; index++) {
            int key = table.keyAt(index);
            if ((key & NUMBER) == 0 || !isSame(key, wanted.orElse(key))) {
                continue;
            }
            if ((key & FULL_MEMBER) != 0) {
                return Optional.of(new Partition(index, key));
            }
            if (limited.isEmpty()) {
                limited = Optional.of(new Partition(index, key));
            }
        }
        return limited;
    }

    /** Two limited members cannot talk to each other. */
    static boolean connects(int key, int other) {
        return isSame(key, other) && ((key | other) & FULL_MEMBER) != 0;
    }

    private static boolean isSame(int key, int other) {
        return (key & NUMBER) == (other & NUMBER);
    }
}
