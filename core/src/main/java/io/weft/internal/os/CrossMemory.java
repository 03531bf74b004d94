package io.weft.internal.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Objects;

/** Reads another process's memory with {@code process_vm_readv}. Needs {@link Libc#isAvailable()}. */
public final class CrossMemory {
    static final long NUMBER = Libc.number(310, 270);
    static final long IOVEC_BYTES = 16;
    static final long IOVEC_LENGTH = 8;
    static final int ESRCH = 3;
    static final int EFAULT = 14;

    // The kernel ignores the last argument. Passing the target there makes the JDK keep it from being freed meanwhile.
    private static final MethodHandle READ =
            Libc.syscall(JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS);

    private final long pid;
    private final MemorySegment local;
    private final MemorySegment remote;

    public CrossMemory(long pid, Arena arena) {
        this.pid = pid;
        this.local = arena.allocate(IOVEC_BYTES, Long.BYTES);
        this.remote = arena.allocate(IOVEC_BYTES, Long.BYTES);
    }

    /** Tells whether the kernel lets this process read the other: if so, reading address 0 fails with EFAULT and not EPERM. */
    public boolean isAllowed() {
        describe(local, remote.address(), 1);
        describe(remote, 0, 1);
        try {
            Library.libc().count("process_vm_readv", pid, local.address(), 1, remote.address(), 1, 0);
            return true;
        } catch (IOException e) {
            return e instanceof Library.CallException failure
                    && (failure.errno() == EFAULT || failure.errno() == ESRCH);
        }
    }

    /** Fills a range of an off-heap segment from the other process. Returns false if the kernel refuses. */
    public boolean read(long address, MemorySegment target, long offset, long length) {
        Objects.checkFromIndexSize(offset, length, target.byteSize());
        // One call moves a little less than 2 GiB at most.
        for (long done = 0; done < length; ) {
            describe(local, target.address() + offset + done, length - done);
            describe(remote, address + done, length - done);
            long moved = call(target);
            if (moved <= 0) {
                return false;
            }
            done += moved;
        }
        return true;
    }

    private static void describe(MemorySegment iovec, long address, long length) {
        iovec.set(JAVA_LONG, 0, address);
        iovec.set(JAVA_LONG, IOVEC_LENGTH, length);
    }

    private long call(MemorySegment target) {
        try {
            return (long) READ.invokeExact(NUMBER, pid, local, 1L, remote, 1L, 0L, target);
        } catch (Throwable e) {
            throw Libc.rethrow(e);
        }
    }
}
