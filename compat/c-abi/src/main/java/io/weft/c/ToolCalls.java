package io.weft.c;

import io.weft.WeftException;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** The tool interface: Weft's settings as control variables of text, in one category. There are no counters and no events. */
@SuppressWarnings("DoNotCallSuggester")
final class ToolCalls {
    private static final String CATEGORY = "weft";
    private static final int LONGEST_VALUE = 2048;
    private static final AtomicInteger USERS = new AtomicInteger();

    private ToolCalls() {}

    static int tInitThread(int required) {
        USERS.incrementAndGet();
        return required;
    }

    static void tFinalize() {
        requireOpen();
        USERS.decrementAndGet();
    }

    static int tCvarGetNum() {
        requireOpen();
        return Setting.ALL.size();
    }

    static int tCvarGetIndex(String name) {
        return IntStream.range(0, tCvarGetNum())
                .filter(index -> setting(index).variable().equals(name))
                .findFirst()
                .orElseThrow(() -> error(Abi.T_ERR_INVALID_NAME));
    }

    static void tCvarGetInfo(
            int index, Text name, Cell verbosity, Cell type, Cell enumeration, Text help, Cell binding, Cell scope) {
        name.offer(setting(index).variable());
        help.offer(setting(index).help());
        offer(verbosity, Abi.T_VERBOSITY_USER_BASIC);
        offer(type, NamedType.CHAR.handle);
        offer(enumeration, Abi.T_ENUM_NULL);
        offer(binding, Abi.T_BIND_NO_OBJECT);
        offer(scope, Abi.T_SCOPE_ALL_EQ);
    }

    /** A handle is its variable's index and one. */
    static int tCvarHandleAlloc(int index, long object, Cell handle) {
        handle.set(Setting.ALL.indexOf(setting(index)) + 1L);
        return LONGEST_VALUE;
    }

    static void tCvarHandleFree(Cell handle) {
        var _ = held(handle.get());
        handle.set(Abi.T_CVAR_HANDLE_NULL);
    }

    static void tCvarRead(long handle, long result) {
        C.setText(result, Settings.read(World.SETTINGS).text(held(handle)), LONGEST_VALUE);
    }

    /** The engine reads its settings once, as the process joins the job. */
    static void tCvarWrite(long handle, String value) {
        String name = held(handle).name();
        if (World.hasJoined()) {
            throw error(Abi.T_ERR_CVAR_SET_NEVER);
        }
        try {
            var _ = Settings.read(Map.of(name, value));
        } catch (WeftException e) {
            throw new Failure(Abi.T_ERR_INVALID, String.valueOf(e.getMessage()), e);
        }
        World.SETTINGS.put(name, value);
    }

    static int one() {
        requireOpen();
        return 1;
    }

    static int none() {
        requireOpen();
        return 0;
    }

    static int tCategoryGetIndex(String name) {
        if (!name.equals(CATEGORY)) {
            noSuchName();
        }
        return none();
    }

    static void tCategoryGetInfo(int index, Text name, Text help, Cell settings, Cell counters, Cell categories) {
        requireCategory(index);
        name.offer(CATEGORY);
        help.offer("The settings of Weft.");
        offer(settings, Setting.ALL.size());
        offer(counters, 0);
        offer(categories, 0);
    }

    static void tCategoryGetCvars(int index, int room, Cell indices) {
        requireCategory(index);
        indices.setAll(IntStream.range(0, Setting.ALL.size()).toArray(), room);
    }

    static int tCategoryGetNumEvents(int index) {
        requireCategory(index);
        return 0;
    }

    static void requireCategory(int index) {
        requireOpen();
        if (index != 0) {
            noSuchIndex();
        }
    }

    /** With no counters, a session holds nothing. */
    static long tPvarSessionCreate() {
        return one();
    }

    static long tPvarSessionFree() {
        requireOpen();
        return Abi.T_PVAR_SESSION_NULL;
    }

    static void onAllCounters(long session, long handle) {
        requireOpen();
        if (handle != Abi.T_PVAR_ALL_HANDLES) {
            noSuchHandle();
        }
    }

    static void noSuchName() {
        throw error(Abi.T_ERR_INVALID_NAME);
    }

    static void noSuchIndex() {
        throw error(Abi.T_ERR_INVALID_INDEX);
    }

    static void noSuchHandle() {
        throw error(Abi.T_ERR_INVALID_HANDLE);
    }

    private static Setting<?> setting(int index) {
        if (index < 0 || index >= tCvarGetNum()) {
            noSuchIndex();
        }
        return Setting.ALL.get(index);
    }

    private static Setting<?> held(long handle) {
        if (handle < 1 || handle > tCvarGetNum()) {
            noSuchHandle();
        }
        return setting((int) handle - 1);
    }

    private static void offer(Cell cell, long value) {
        if (!cell.isNull()) {
            cell.set(value);
        }
    }

    private static void requireOpen() {
        if (USERS.get() <= 0) {
            throw new Failure(Abi.T_ERR_NOT_INITIALIZED, "MPI_T_init_thread has not been called");
        }
    }

    private static Failure error(int code) {
        requireOpen();
        return new Failure(code, ErrorCodes.nameOf(code));
    }
}
