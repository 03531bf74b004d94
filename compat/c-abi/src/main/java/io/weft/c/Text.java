package io.weft.c;

/** Where a string goes, and its length. */
record Text(long address, Cell length) {
    /** Serves the functions whose room is a constant, and whose length leaves out the terminating zero. */
    void set(String text, int room) {
        length.set(C.setText(address, text, room));
    }

    /** Serves the functions whose length gives the room, and then what the whole string needs. */
    void offer(String text) {
        if (length.isNull()) {
            return;
        }
        if (length.get() > 0 && address != 0) {
            C.setText(address, text, (int) length.get());
        }
        length.set(C.length(text) + 1L);
    }
}
