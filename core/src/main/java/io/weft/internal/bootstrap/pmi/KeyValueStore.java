package io.weft.internal.bootstrap.pmi;

import io.weft.internal.bootstrap.Placement;
import java.io.IOException;

/** What PMI and PMIx offer a process: its rank, the job's size, and a key-value store. */
interface KeyValueStore {
    /** Returns the name of the protocol. */
    String name();

    int rank();

    int size();

    /** Returns which of the job's programs this process runs. */
    int program();

    Placement hosts() throws IOException;

    /** Puts a value made of letters, digits, {@code -} and {@code _}, and waits until all ranks have called this. */
    void share(String key, String text) throws IOException;

    /** Returns what a rank has shared. */
    String get(int rank, String key) throws IOException;

    void finish() throws IOException;

    void abort(int status, String reason) throws IOException;
}
