package io.weft.internal.os;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Sleeps until one of some descriptors, which the JDK cannot select on, is readable. Needs {@link Libc#isAvailable()}. */
public final class Poller {
    static final int POLLIN = 1;
    static final int F_SETFL = 4;
    static final int O_NONBLOCK = 0x800;
    static final int EFD_CLOEXEC = 0x80000;
    static final int EFD_NONBLOCK = 0x800;
    static final int EINTR = 4;
    static final Struct ENTRY = new Struct("pollfd", 8);
    static final Struct.Field DESCRIPTOR = ENTRY.field("fd", 0, 4);
    static final Struct.Field WANTED = ENTRY.field("events", 4, 2);

    private final Library libc = Library.libc();
    private final int eventFd;
    private final List<Integer> watched = new CopyOnWriteArrayList<>();
    private boolean closed;

    public Poller() throws IOException {
        this.eventFd = libc.count("eventfd", 0, EFD_CLOEXEC | EFD_NONBLOCK);
        watched.add(eventFd);
    }

    /** The descriptor stops blocking, and must stay open as long as this is used. */
    public void watch(int descriptor) throws IOException {
        libc.run("fcntl", descriptor, F_SETFL, O_NONBLOCK);
        watched.add(descriptor);
        wake();
    }

    /** May return early for any reason. */
    public void await(long nanos) throws IOException {
        List<Integer> descriptors = List.copyOf(watched);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment entries = arena.allocate(ENTRY.bytes() * descriptors.size(), Long.BYTES);
            for (int i = 0; i < descriptors.size(); i++) {
                DESCRIPTOR.set(entries.asSlice(i * ENTRY.bytes()), descriptors.get(i));
                WANTED.set(entries.asSlice(i * ENTRY.bytes()), POLLIN);
            }
            long millis = Math.min(Math.ceilDiv(nanos, 1_000_000), Integer.MAX_VALUE);
            libc.count("poll", entries.address(), descriptors.size(), millis);
            libc.tell("eventfd_read", eventFd, entries.address());
        } catch (Library.CallException e) {
            if (e.errno() != EINTR) {
                throw e;
            }
        }
    }

    /** Ends the present or the next wait. Any thread may call it. */
    public synchronized void wake() {
        try {
            if (!closed) {
                libc.tell("eventfd_write", eventFd, 1);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the descriptor that the owner has to close, after {@link #disableWake}. */
    public int eventFd() {
        return eventFd;
    }

    /** Makes {@link #wake} do nothing from now on. */
    public synchronized void disableWake() {
        closed = true;
    }
}
