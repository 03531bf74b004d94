package io.weft.mpi.window;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.mpi.CollectiveSteps;
import io.weft.internal.transport.SharedMemory;
import io.weft.internal.transport.shm.MappedFile;
import io.weft.mpi.Communicator;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Maps one file into all the ranks of a communicator, whatever transports they may use for messages. */
final class SharedFile {
    private final Communicator ranks;
    private @Nullable SharedMemory mapped;

    private SharedFile(Communicator ranks) {
        this.ranks = ranks;
    }

    /** Is a collective call that succeeds on all ranks or on none. */
    static SharedMemory open(Communicator ranks, long bytes) {
        SharedFile file = new SharedFile(ranks);
        try {
            byte[] key = CollectiveSteps.gather(ranks, () -> ranks.rank() == 0 ? file.create(bytes) : new byte[0])
                    .getFirst();
            CollectiveSteps.run(ranks, () -> file.attach(key));
            return requireNonNull(file.mapped);
        } catch (WeftException e) {
            if (file.mapped != null) {
                file.mapped.close();
            }
            throw e;
        }
    }

    private byte[] create(long bytes) {
        try {
            mapped = MappedFile.create(Settings.read(ranks.mpi().settings()).get(Setting.SHM_DIRECTORY), bytes);
            return mapped.key();
        } catch (IOException e) {
            throw new WeftException(ErrorClass.NO_MEMORY, "no memory for a shared window: " + e.getMessage(), e);
        }
    }

    private void attach(byte[] key) {
        try {
            mapped = mapped == null ? MappedFile.attach(key) : mapped;
        } catch (IOException e) {
            throw new WeftException(
                    ErrorClass.WINDOW,
                    "a shared window needs ranks on one host, and rank 0's memory cannot be mapped: " + e.getMessage(),
                    e);
        }
    }
}
