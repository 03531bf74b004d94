package io.weft.c;

import io.weft.mpi.Mpi;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keys and values, in the order of their first setting. */
final class Info extends Handle {
    private final Map<String, String> entries;

    Info(Map<String, String> entries) {
        this.entries = new LinkedHashMap<>(entries);
    }

    static Info of(long number) {
        if (number == Abi.INFO_ENV) {
            return infoCreateEnv();
        }
        return find(number, Info.class, Abi.ERR_INFO, "info");
    }

    static Map<String, String> hints(long number) {
        return number == Abi.INFO_NULL ? Map.of() : of(number).copy();
    }

    private synchronized Map<String, String> copy() {
        return new LinkedHashMap<>(entries);
    }

    synchronized @Nullable String get(String key) {
        return entries.get(checked(key));
    }

    private static String checked(String key) {
        if (key.isEmpty() || C.length(key) >= Abi.MAX_INFO_KEY) {
            throw new Failure(Abi.ERR_INFO_KEY, "a key has 1 to " + (Abi.MAX_INFO_KEY - 1) + " bytes");
        }
        return key;
    }

    static Info infoCreate() {
        return new Info(Map.of());
    }

    static Info infoCreateEnv() {
        Map<String, String> entries = new LinkedHashMap<>();
        ProcessHandle.Info process = ProcessHandle.current().info();
        process.command().ifPresent(command -> entries.put("command", command));
        process.arguments()
                .map(words -> String.join(" ", words))
                .filter(words -> C.length(words) < Abi.MAX_INFO_VAL)
                .ifPresent(words -> entries.put("argv", words));
        entries.put("host", Mpi.hostName());
        entries.put("wdir", C.folder().toString());
        return new Info(entries);
    }

    static Info infoDup(Info info) {
        return new Info(info.copy());
    }

    static void infoFree(Cell info) {
        find(info.get(), Info.class, Abi.ERR_INFO, "info of the program's").free(info, Abi.INFO_NULL);
    }

    static void infoSet(Info info, String key, String value) {
        if (C.length(value) > Abi.MAX_INFO_VAL) {
            throw new Failure(Abi.ERR_INFO_VALUE, "a value has at most " + Abi.MAX_INFO_VAL + " bytes");
        }
        synchronized (info) {
            info.entries.put(checked(key), value);
        }
    }

    static void infoDelete(Info info, String key) {
        synchronized (info) {
            if (info.entries.remove(checked(key)) == null) {
                throw new Failure(Abi.ERR_INFO_NOKEY, "the info has no key " + key);
            }
        }
    }

    static boolean infoGet(Info info, String key, int longest, long result) {
        String value = info.get(key);
        if (value != null) {
            C.setText(result, value, Math.min(Cell.counted(longest), Abi.MAX_INFO_VAL) + 1);
        }
        return value != null;
    }

    static boolean infoGetString(Info info, String key, Cell length, long result) {
        String value = info.get(key);
        if (value != null) {
            new Text(result, length).offer(value);
        }
        return value != null;
    }

    static boolean infoGetValuelen(Info info, String key, Cell length) {
        String value = info.get(key);
        if (value != null) {
            length.set(C.length(value));
        }
        return value != null;
    }

    static int infoGetNkeys(Info info) {
        return info.copy().size();
    }

    static void infoGetNthkey(Info info, int index, long result) {
        List<String> keys = List.copyOf(info.copy().keySet());
        if (index < 0 || index >= keys.size()) {
            throw new Failure(Abi.ERR_ARG, "there is no key " + index + " among " + keys.size());
        }
        C.setText(result, keys.get(index), Abi.MAX_INFO_KEY);
    }
}
