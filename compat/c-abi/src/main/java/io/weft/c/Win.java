package io.weft.c;

import io.weft.memory.Buf;
import io.weft.mpi.window.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A window, and the functions that make and free one. */
final class Win extends Holder {
    private static final Map<String, String> HINTS = Map.of(
            "no_locks",
            "false",
            "accumulate_ordering",
            "rar,raw,war,waw",
            "accumulate_ops",
            "same_op_no_op",
            "same_size",
            "false",
            "alloc_shared_noncontig",
            "false",
            "same_disp_unit",
            "false",
            "mpi_accumulate_granularity",
            "0",
            "mpi_memory_alloc_kinds",
            "mpi,system");

    final Window window;
    private final int rank;
    private final long base;

    /** The values of the attributes that C gets by their address. */
    private final Arena arena = Arena.ofAuto();

    private final Map<Integer, MemorySegment> constants;

    private Win(Window window, int flavor, long base, Map<String, String> hints) {
        super(Handler.FATAL, HINTS);
        this.window = window;
        this.rank = window.group().rank().orElseThrow();
        this.base = base;
        this.constants = Map.of(
                Abi.WIN_SIZE, arena.allocateFrom(ValueLayout.JAVA_LONG, window.byteSize(rank)),
                Abi.WIN_DISP_UNIT, arena.allocateFrom(ValueLayout.JAVA_INT, window.unit(rank)),
                Abi.WIN_CREATE_FLAVOR, arena.allocateFrom(ValueLayout.JAVA_INT, flavor),
                Abi.WIN_MODEL, arena.allocateFrom(ValueLayout.JAVA_INT, Abi.WIN_UNIFIED));
        setHints(hints);
    }

    static Win of(long number) {
        return find(number, Win.class, Abi.ERR_WIN, "window");
    }

    @Override
    @Nullable
    Long predefined(int key) {
        MemorySegment value = constants.get(key);
        return key == Abi.WIN_BASE ? Long.valueOf(base) : value == null ? null : Long.valueOf(value.address());
    }

    static Win winCreate(long base, long bytes, long unit, Map<String, String> hints, Comm comm) {
        return new Win(
                Window.create(comm.communicator(), memory(base, bytes), unit(unit)),
                Abi.WIN_FLAVOR_CREATE,
                base,
                hints);
    }

    static Win winAllocate(long bytes, long unit, Map<String, String> hints, Comm comm, Cell base) {
        return allocated(Window.allocate(comm.communicator(), bytes, unit(unit)), Abi.WIN_FLAVOR_ALLOCATE, hints, base);
    }

    static Win winAllocateShared(long bytes, long unit, Map<String, String> hints, Comm comm, Cell base) {
        return allocated(
                Window.allocateShared(comm.communicator(), bytes, unit(unit)), Abi.WIN_FLAVOR_SHARED, hints, base);
    }

    static Win winCreateDynamic(Map<String, String> hints, Comm comm) {
        return new Win(Window.createDynamic(comm.communicator()), Abi.WIN_FLAVOR_DYNAMIC, Abi.BOTTOM, hints);
    }

    static void winAttach(Win win, long base, long bytes) {
        win.requireDynamic().attach(memory(base, bytes), base);
    }

    static void winDetach(Win win, long base) {
        win.requireDynamic().detach(base);
    }

    /** In a window that is not shared, only the rank's own part can be loaded from. */
    static long winSharedQuery(Win win, int rank, Cell bytes, Cell unit) {
        Window window = win.window;
        boolean shared = window.flavor() == Window.Flavor.SHARED;
        int owner = rank != Abi.PROC_NULL
                ? rank
                : IntStream.range(0, window.group().size())
                        .filter(each -> window.byteSize(each) > 0)
                        .findFirst()
                        .orElse(0);
        unit.set(window.unit(owner));
        bytes.set(shared || owner == win.rank ? window.byteSize(owner) : 0);
        if (bytes.get() == 0 && "true".equals(win.hints().get("alloc_shared_noncontig"))) {
            return 0;
        }
        return shared ? window.segment(owner).address() : owner == win.rank ? win.base : 0;
    }

    static GroupHandle winGetGroup(Win win) {
        return GroupHandle.holding(win.window.group());
    }

    static void winFree(Cell variable) {
        Win win = of(variable.get());
        win.deleteAttributes();
        win.window.close();
        win.free(variable, Abi.WIN_NULL);
    }

    private Window requireDynamic() {
        if (window.flavor() != Window.Flavor.DYNAMIC) {
            throw new Failure(Abi.ERR_RMA_FLAVOR, "the window is not dynamic");
        }
        return window;
    }

    private static Win allocated(Window window, int flavor, Map<String, String> hints, Cell base) {
        base.set(window.segment().address());
        return new Win(window, flavor, base.get(), hints);
    }

    private static Buf memory(long base, long bytes) {
        if (bytes < 0) {
            throw new Failure(Abi.ERR_SIZE, "a window of " + bytes + " bytes");
        }
        return Type.memoryAt(bytes == 0 ? 0 : C.checked(base), bytes);
    }

    private static int unit(long unit) {
        if (unit < 1 || unit > Integer.MAX_VALUE) {
            throw new Failure(Abi.ERR_DISP, "a displacement unit of " + unit);
        }
        return (int) unit;
    }
}
