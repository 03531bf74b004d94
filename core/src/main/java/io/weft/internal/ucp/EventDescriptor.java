package io.weft.internal.ucp;

import io.weft.internal.os.Library;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** An {@code eventfd} that becomes readable when an armed worker has something for its program. Any thread may use it. */
final class EventDescriptor {
    private static final int NONBLOCKING_AND_CLOSED_ON_EXEC = 0x80800;
    private static final int EPOLL_CTL_ADD = 1;
    private static final int EPOLLIN = 1;
    private static final int EPOLLET = 1 << 31;

    final int number;
    private final Library libc = Library.libc();
    private final MemorySegment scratch = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG, 2);
    private boolean closed;

    EventDescriptor() {
        try {
            number = libc.count("eventfd", 0, NONBLOCKING_AND_CLOSED_ON_EXEC);
        } catch (IOException e) {
            throw new StatusException(UcsStatus.IO_ERROR, e);
        }
    }

    /** Adds it to an epoll set of the program. Only x86-64 packs {@code struct epoll_event}. */
    synchronized void addTo(int epoll, long userData, boolean edgeTriggered) {
        scratch.set(ValueLayout.JAVA_INT, 0, edgeTriggered ? EPOLLIN | EPOLLET : EPOLLIN);
        boolean packed = System.getProperty("os.arch").equals("amd64");
        scratch.set(ValueLayout.JAVA_LONG_UNALIGNED, packed ? Integer.BYTES : Long.BYTES, userData);
        try {
            libc.run("epoll_ctl", epoll, EPOLL_CTL_ADD, number, scratch.address());
        } catch (IOException e) {
            throw new StatusException(UcsStatus.IO_ERROR, e);
        }
    }

    synchronized void signal() {
        call("eventfd_write", 1);
    }

    synchronized void clear() {
        call("eventfd_read", scratch.address());
    }

    synchronized void close() {
        call("close", 0);
        closed = true;
    }

    private void call(String function, long argument) {
        try {
            if (!closed) {
                libc.tell(function, number, argument);
            }
        } catch (IOException e) {
            throw new StatusException(UcsStatus.IO_ERROR, e);
        }
    }
}
