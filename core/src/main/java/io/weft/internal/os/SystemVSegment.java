package io.weft.internal.os;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * System V shared memory that the kernel frees when its last process detaches or dies. Linux lets processes attach it until
 * then, whatever their PID and mount namespaces. Needs {@link Libc#isAvailable()}.
 */
public record SystemVSegment(int id, MemorySegment memory) {
    private static final int OWNER_ONLY = 0b110_000_000;

    static final class Header {
        static final int EINVAL = 22;
        static final int EIDRM = 43;
        static final int IPC_PRIVATE = 0;
        static final int IPC_RMID = 0;
        static final int IPC_STAT = 2;
        static final Struct STATUS = new Struct("shmid_ds", 112);
        static final Struct.Field CREATOR = STATUS.field("shm_perm.cuid", 12, 4);
        static final Struct.Field BYTES = STATUS.field("shm_segsz", 48, 8);

        private Header() {}
    }

    /** Makes one that stays attached until the arena is closed. */
    public static SystemVSegment create(long bytes, Arena arena) throws IOException {
        int id = Library.libc().count("shmget", Header.IPC_PRIVATE, bytes, OWNER_ONLY);
        try {
            return attach(id, arena);
        } finally {
            Library.libc().tell("shmctl", id, Header.IPC_RMID, 0);
        }
    }

    /** Attaches a segment of this user until the arena is closed, which the caller must do even if this throws. */
    @SuppressWarnings("restricted")
    public static SystemVSegment attach(int id, Arena arena) throws IOException {
        long address = Library.libc().word("shmat", id, 0, 0);
        if (address == -1) {
            throw new IOException("System V segment " + id + " cannot be attached");
        }
        MemorySegment start = MemorySegment.ofAddress(address).reinterpret(arena, SystemVSegment::detach);
        MemorySegment status = Header.STATUS.allocate(arena);
        Library.libc().run("shmctl", id, Header.IPC_STAT, status.address());
        if ((int) Header.CREATOR.get(status) != (int) Library.libc().word("geteuid")) {
            throw new IOException("System V segment " + id + " is another user's");
        }
        return new SystemVSegment(id, start.reinterpret(Header.BYTES.get(status)));
    }

    private static void detach(MemorySegment memory) {
        try {
            Library.libc().tell("shmdt", memory.address());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns false only if the kernel says that there is no such segment. */
    public static boolean exists(int id) {
        try (Arena arena = Arena.ofConfined()) {
            Library.libc()
                    .run(
                            "shmctl",
                            id,
                            Header.IPC_STAT,
                            Header.STATUS.allocate(arena).address());
            return true;
        } catch (IOException e) {
            return !(e instanceof Library.CallException failure
                    && (failure.errno() == Header.EINVAL || failure.errno() == Header.EIDRM));
        }
    }
}
