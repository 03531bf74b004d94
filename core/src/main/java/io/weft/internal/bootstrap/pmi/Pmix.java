package io.weft.internal.bootstrap.pmi;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.weft.internal.bootstrap.Ancestors;
import io.weft.internal.bootstrap.Placement;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.os.Library;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Function;

/** PMIx, which Open MPI's {@code mpirun} and {@code srun --mpi=pmix} serve. Its wire format is private, so this calls {@code libpmix}. */
@SuppressWarnings("restricted")
final class Pmix implements KeyValueStore {
    static final String NAMESPACE = "PMIX_NAMESPACE";

    /* From pmix_common.h: the layouts of pmix_proc_t, pmix_value_t and pmix_info_t, and constants. */
    static final int PROC_BYTES = 260;
    static final int PROC_RANK = 256;
    static final int VALUE_BYTES = 32;
    static final int VALUE_DATA = 8;
    static final int INFO_VALUE = 520;
    static final short BOOL = 1;
    static final short STRING = 3;
    static final short UINT32 = 14;
    static final byte GLOBAL = 3;
    static final int WHOLE_JOB = -2;

    private final Library library;
    private final MemorySegment self = Arena.ofAuto().allocate(PROC_BYTES, Integer.BYTES);

    Pmix(Settings settings) throws IOException {
        this.library = load(settings);
        require("PMIx_Init", self.address(), 0, 0);
    }

    /** Unless the user has chosen a library, takes the launcher's own, which may lie in a prefix that the loader does not search. */
    private static Library load(Settings settings) throws IOException {
        String name = settings.get(Setting.PMIX_LIBRARY);
        String ofLauncher =
                name.equals(Setting.PMIX_LIBRARY.defaultValue()) ? Ancestors.fileOfLibrary("libpmix.so") : null;
        if (ofLauncher != null) {
            try {
                return Library.load(ofLauncher);
            } catch (IOException e) {
                // A rank in a container may not have the launcher's files.
            }
        }
        try {
            return Library.load(name);
        } catch (IOException e) {
            throw new IOException(
                    "cannot load " + settings.assignment(Setting.PMIX_LIBRARY) + "; install libpmix, or set "
                            + Setting.PMIX_LIBRARY.variable() + " to its file",
                    e);
        }
    }

    @Override
    public String name() {
        return "PMIx";
    }

    @Override
    public Membership membership() throws IOException {
        int rank = self.get(JAVA_INT, PROC_RANK);
        int size = number(WHOLE_JOB, "pmix.job.size");
        return new Membership(rank, size, programOrZero(rank), hosts(size));
    }

    private int programOrZero(int rank) {
        try {
            return number(rank, "pmix.appnum");
        } catch (IOException notServed) {
            return 0;
        }
    }

    /** Slurm gives PMI's mapping, and Open MPI a number for each rank. The library has both from the start. */
    private Placement hosts(int size) throws IOException {
        try {
            return Placement.parse(get(WHOLE_JOB, "pmix.anlmap"));
        } catch (IOException | IllegalArgumentException notServed) {
            int[] hosts = new int[size];
            for (int rank = 0; rank < size; rank++) {
                hosts[rank] = number(rank, "pmix.nodeid");
            }
            return Placement.of(hosts);
        }
    }

    /** The fence brings the texts to each host. Slurm's fetching on demand would keep a rank's first texts and miss later ones. */
    @Override
    public void share(String key, String text) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(VALUE_BYTES, Long.BYTES);
            value.set(JAVA_SHORT, 0, STRING);
            value.set(ADDRESS, VALUE_DATA, arena.allocateFrom(text));
            require("PMIx_Put", GLOBAL, arena.allocateFrom(key).address(), value.address());
            require("PMIx_Commit");
            MemorySegment collect = arena.allocate(INFO_VALUE + VALUE_BYTES, Long.BYTES);
            collect.setString(0, "pmix.collect");
            collect.set(JAVA_SHORT, INFO_VALUE, BOOL);
            collect.set(JAVA_BYTE, INFO_VALUE + VALUE_DATA, (byte) 1);
            require("PMIx_Fence", 0, 0, collect.address(), 1);
        }
    }

    @Override
    public String get(int rank, String key) throws IOException {
        return get(
                rank,
                key,
                STRING,
                value -> value.get(ADDRESS, VALUE_DATA)
                        .reinterpret(Long.MAX_VALUE)
                        .getString(0));
    }

    private int number(int rank, String key) throws IOException {
        return get(rank, key, UINT32, value -> value.get(JAVA_INT, VALUE_DATA));
    }

    private <T> T get(int rank, String key, short type, Function<MemorySegment, T> reader) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment owner = arena.allocate(PROC_BYTES, Integer.BYTES).copyFrom(self);
            owner.set(JAVA_INT, PROC_RANK, rank);
            MemorySegment result = arena.allocate(ADDRESS);
            long name = arena.allocateFrom(key).address();
            int status = (int) library.word("PMIx_Get", owner.address(), name, 0, 0, result.address());
            MemorySegment value = result.get(ADDRESS, 0).reinterpret(VALUE_BYTES);
            if (status != 0 || value.address() == 0) {
                throw new IOException("PMIx has no " + key + " of rank " + rank + " (status " + status + ")");
            }
            try {
                if (value.get(JAVA_SHORT, 0) != type) {
                    throw new IOException("PMIx has " + key + " of rank " + rank + " with another type");
                }
                return reader.apply(value);
            } finally {
                release(value);
            }
        }
    }

    /**
     * Only the library knows which malloc it has used, since a program may bring its own. An older one has macros in the
     * place of these functions, and a few bytes for each peer then stay allocated.
     */
    private void release(MemorySegment value) throws IOException {
        if (library.has("PMIx_Value_free")) {
            library.tell("PMIx_Value_free", value.address(), 1);
        } else if (library.has("PMIx_Value_destruct")) {
            library.tell("PMIx_Value_destruct", value.address());
        }
    }

    @Override
    public void finish() throws IOException {
        require("PMIx_Finalize", 0, 0);
    }

    @Override
    public void abort(int status, String reason) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            require("PMIx_Abort", status, arena.allocateFrom(reason).address(), 0, 0);
        }
    }

    private void require(String function, long... arguments) throws IOException {
        int status = (int) library.word(function, arguments);
        if (status != 0) {
            throw new IOException(function + " failed with status " + status);
        }
    }
}
