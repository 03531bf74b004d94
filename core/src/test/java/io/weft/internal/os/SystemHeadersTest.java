package io.weft.internal.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Has the C compiler compare our constants and layouts with this machine's headers. */
@EnabledOnOs(OS.LINUX)
class SystemHeadersTest {
    @Test
    void constantsAndLayoutsAreThoseOfTheHeaders(@TempDir Path folder) throws Exception {
        Map<String, Long> facts = Map.of(
                "SYS_futex",
                Futex.NUMBER,
                "FUTEX_WAIT",
                Futex.WAIT,
                "FUTEX_WAKE",
                Futex.WAKE,
                "sizeof(struct timespec)",
                Futex.TIMESPEC_BYTES,
                "offsetof(struct timespec, tv_nsec)",
                Futex.TIMESPEC_NANOSECONDS,
                "SYS_process_vm_readv",
                CrossMemory.NUMBER,
                "sizeof(struct iovec)",
                CrossMemory.IOVEC_BYTES,
                "offsetof(struct iovec, iov_len)",
                CrossMemory.IOVEC_LENGTH,
                "sizeof(long)",
                (long) Long.BYTES,
                "SYS_sched_setaffinity",
                Affinity.NUMBER);
        Headers.assertFacts(folder, facts, "linux/futex.h", "sys/syscall.h", "sys/uio.h", "time.h");
        Headers.assertFacts(
                folder,
                Map.of("EINTR", Descriptor.INTERRUPTED, "ESRCH", CrossMemory.ESRCH, "EFAULT", CrossMemory.EFAULT),
                "errno.h");
        Headers.assertFacts(folder, Headers.factsOf(Poller.class), "errno.h", "fcntl.h", "poll.h", "sys/eventfd.h");
        Headers.assertFacts(folder, Headers.factsOf(SystemVSegment.Header.class), "errno.h", "sys/shm.h");
    }

    @Test
    void crossMemoryReadsAMappedAddressAndRefusesAnother() {
        try (Arena arena = Arena.ofConfined()) {
            CrossMemory own = new CrossMemory(ProcessHandle.current().pid(), arena);
            MemorySegment target = arena.allocate(6);
            assertThat(own.read(arena.allocateFrom("warp").address(), target, 1, 4))
                    .isTrue();
            assertThat(target.toArray(ValueLayout.JAVA_BYTE)).containsExactly(0, 'w', 'a', 'r', 'p', 0);
            assertThat(own.read(8, target, 0, 4)).isFalse();
        }
    }
}
