package io.weft.internal.bootstrap.pmi;

import io.weft.internal.bootstrap.Placement;
import java.io.IOException;

/** What PMI and PMIx offer a process: its rank, the job's size, and a key-value store. */
interface KeyValueStore {
    /** What the launcher says of this process, which runs the job's program with the given number. */
    record Membership(int rank, int size, int program, Placement hosts) {}

    /** Returns the name of the protocol. */
    String name();

    Membership membership() throws IOException;

    /** Puts a value made of letters, digits, {@code -} and {@code _}, and waits until all ranks have called this. */
    void share(String key, String text) throws IOException;

    /** Returns what a rank has shared. */
    String get(int rank, String key) throws IOException;

    void finish() throws IOException;

    void abort(int status, String reason) throws IOException;
}
