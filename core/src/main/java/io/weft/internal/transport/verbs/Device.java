package io.weft.internal.transport.verbs;

import static io.weft.internal.transport.verbs.VerbsHeader.ENOMEM;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_ACCESS_LOCAL_WRITE;

import io.weft.internal.config.Settings;
import io.weft.internal.os.Library;
import io.weft.internal.os.Struct;
import io.weft.internal.transport.verbs.VerbsHeader.Context;
import io.weft.internal.transport.verbs.VerbsHeader.MemoryRegion;
import io.weft.internal.util.Words;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.function.BooleanSupplier;

/** A port's device, opened with one protection domain. Closing it frees all that it has made, the newest first. */
public final class Device {
    private static final long PAGE_BYTES = 4096;

    final Library verbs;
    final Handle context;
    final Handle domain;

    /** The functions that the header calls inline. */
    final MemorySegment pollCompletions;

    final MemorySegment requestNotification;
    final MemorySegment postSend;
    final MemorySegment postReceive;

    final WorkRequest request;

    private final Port port;
    private final Arena arena = Arena.ofShared();
    private final SequencedSet<Handle> made = new LinkedHashSet<>();
    private BooleanSupplier onShortage = () -> false;

    /** Memory that the device may access, with the keys that it asks for. */
    public record Registration(Handle handle, int localKey, int remoteKey) {}

    /** Builds a transport on a device. If it throws, the device is closed. */
    @FunctionalInterface
    public interface Use<T> {
        T of(Device device) throws IOException;
    }

    private Device(Ports ports) throws IOException {
        this.verbs = ports.verbs;
        this.port = ports.choose();
        this.request = new WorkRequest(arena);
        this.context = adopt(verbs, ports.open(port), "ibv_close_device");
        this.pollCompletions = operation(Context.POLL_CQ);
        this.requestNotification = operation(Context.REQUEST_NOTIFICATION);
        this.postSend = operation(Context.POST_SEND);
        this.postReceive = operation(Context.POST_RECEIVE);
        try {
            this.domain = make("ibv_alloc_pd", "ibv_dealloc_pd", context.address());
        } catch (IOException e) {
            context.close();
            throw e;
        }
    }

    /** Opens the port that the settings choose. */
    public static <T> T open(Settings settings, Use<T> use) throws IOException {
        Ports.requireLikely(settings);
        Device device = new Device(new Ports(settings));
        try {
            return use.of(device);
        } catch (IOException e) {
            device.close();
            throw new IOException(device.port.name() + ": " + e.getMessage(), e);
        }
    }

    private MemorySegment operation(Struct.Field field) {
        return MemorySegment.ofAddress(field.get(context.address()));
    }

    public Port port() {
        return port;
    }

    /** Sets the action that unpins memory at the memlock limit, and returns whether it freed any. Queues count towards the limit too. */
    public void onShortage(BooleanSupplier action) {
        onShortage = action;
    }

    public boolean isOpen() {
        return !made.isEmpty();
    }

    /** Resets and returns the device's one work request. */
    public WorkRequest request(int opcode) {
        return request.begin(opcode);
    }

    /** Returns zeroed memory that lives as long as the device. */
    public MemorySegment allocate(long bytes) {
        return arena.allocate(bytes, Long.BYTES);
    }

    /** Pins memory, which the caller keeps alive while the device may write to it. */
    public Registration register(long address, long bytes, int access) throws IOException {
        Handle region = make("ibv_reg_mr", "ibv_dereg_mr", domain.address(), address, bytes, access);
        return new Registration(region, (int) MemoryRegion.LOCAL_KEY.get(region.address()), (int)
                MemoryRegion.REMOTE_KEY.get(region.address()));
    }

    /** Makes registered buffers that no peer can address. */
    public List<Slot> newSlots(int count, int bytes) throws IOException {
        long stride = (long) Math.ceilDiv(bytes, Words.CACHE_LINE) * Words.CACHE_LINE;
        MemorySegment all = arena.allocate(count * stride, PAGE_BYTES);
        int key = register(all.address(), all.byteSize(), IBV_ACCESS_LOCAL_WRITE).localKey;
        List<Slot> slots = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            slots.add(new Slot(all.asSlice(index * stride, bytes), key));
        }
        return slots;
    }

    /** Returns an address handle for a port, or throws if there is no route. */
    public Handle newAddressHandle(PortAddress to) throws IOException {
        try (Arena scratch = Arena.ofConfined()) {
            MemorySegment path = VerbsHeader.Path.STRUCT.allocate(scratch);
            to.describePath(port, path);
            return make("ibv_create_ah", "ibv_destroy_ah", domain.address(), path.address());
        }
    }

    Handle make(String constructor, String destructor, long... arguments) throws IOException {
        try {
            return adopt(verbs, verbs.make(constructor, arguments), destructor);
        } catch (Library.CallException e) {
            if (e.errno() == ENOMEM && onShortage.getAsBoolean()) {
                return make(constructor, destructor, arguments);
            }
            throw e.errno() == ENOMEM
                    ? new IOException(e.getMessage() + "; raise the memlock limit with ulimit -l unlimited", e)
                    : e;
        }
    }

    Handle adopt(Library library, long address, String destructor) {
        Handle handle = new Handle(this, library, address, destructor);
        made.add(handle);
        return handle;
    }

    void forget(Handle handle) {
        made.remove(handle);
    }

    public void close() {
        while (!made.isEmpty()) {
            made.getLast().close();
        }
        arena.close();
    }
}
