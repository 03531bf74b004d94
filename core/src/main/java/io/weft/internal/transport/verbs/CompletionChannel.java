package io.weft.internal.transport.verbs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.weft.internal.os.Library;
import io.weft.internal.os.Poller;
import io.weft.internal.transport.AsyncThread;
import io.weft.internal.transport.verbs.VerbsHeader.Channel;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Lets a thread sleep until one of a device's completion queues has a completion. Closing it closes the device. */
public final class CompletionChannel implements AsyncThread.EventSource {
    private final Device device;
    private final Handle handle;
    private final List<CompletionQueue> queues = new ArrayList<>();
    private final Poller poller;
    private boolean armed;

    public CompletionChannel(Device device) throws IOException {
        this.device = device;
        this.handle = device.make("ibv_create_comp_channel", "ibv_destroy_comp_channel", device.context.address());
        this.poller = new Poller();
        device.adopt(Library.libc(), poller.eventFd(), "close");
        watch((int) Channel.DESCRIPTOR.get(handle.address()));
    }

    /** Call it before the first wait. */
    public CompletionQueue newQueue(int depth) throws IOException {
        queues.add(new CompletionQueue(device, depth, handle.address()));
        return queues.getLast();
    }

    void watch(int descriptor) throws IOException {
        poller.watch(descriptor);
    }

    /** An armed queue reports only later completions, so this returns after arming, and the caller polls once more. */
    @Override
    public void await(long nanos) throws IOException {
        if (armed) {
            poller.await(nanos);
            armed = !takeEvents();
            return;
        }
        for (CompletionQueue queue : queues) {
            int error = Library.call(device.requestNotification, queue.handle.address(), 0, 0);
            if (error != 0) {
                throw Library.failure("ibv_req_notify_cq", error);
            }
        }
        armed = true;
    }

    private boolean takeEvents() throws IOException {
        boolean any = false;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment queue = arena.allocate(JAVA_LONG);
            MemorySegment unused = arena.allocate(JAVA_LONG);
            while (device.verbs.succeeds("ibv_get_cq_event", handle.address(), queue.address(), unused.address())) {
                device.verbs.tell("ibv_ack_cq_events", queue.get(JAVA_LONG, 0), 1);
                any = true;
            }
        }
        return any;
    }

    @Override
    public void wake() {
        poller.wake();
    }

    @Override
    public void close() {
        poller.disableWake();
        device.close();
    }
}
