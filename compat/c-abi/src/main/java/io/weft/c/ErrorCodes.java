package io.weft.c;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The error codes and their texts. Weft's own codes are the classes, since programs compare them without asking for the class. */
final class ErrorCodes {
    /** The class of each code that the program has added. */
    private static final NavigableMap<Integer, Integer> CLASSES = new TreeMap<>();

    private static final Map<Integer, String> TEXTS = new HashMap<>();

    /** The value of {@code MPI_LASTUSEDCODE}. */
    static final MemorySegment LAST = Arena.global().allocateFrom(ValueLayout.JAVA_INT, Abi.ERR_LASTCODE);

    private ErrorCodes() {}

    static synchronized int addErrorClass() {
        return add(LAST.get(ValueLayout.JAVA_INT, 0) + 1);
    }

    static synchronized int addErrorCode(int errorClass) {
        if (errorClass(errorClass) != errorClass) {
            throw new Failure(Abi.ERR_ARG, errorClass + " is a code and no class");
        }
        return add(errorClass);
    }

    static synchronized void addErrorString(int code, String text) {
        TEXTS.put(added(code), text);
    }

    static synchronized void remove(int code) {
        if (TEXTS.containsKey(added(code)) || CLASSES.tailMap(code, false).containsValue(code)) {
            throw new Failure(Abi.ERR_ARG, code + " still has a string or codes");
        }
        CLASSES.remove(code);
        LAST.set(ValueLayout.JAVA_INT, 0, CLASSES.isEmpty() ? Abi.ERR_LASTCODE : CLASSES.lastKey());
    }

    static synchronized void removeErrorString(int code) {
        TEXTS.remove(added(code));
    }

    static synchronized int errorClass(int code) {
        return code >= 0 && code <= Abi.ERR_LASTCODE ? code : requireNonNull(CLASSES.get(added(code)));
    }

    static synchronized void errorString(int code, Text result) {
        String text = TEXTS.getOrDefault(code, "");
        if (code <= Abi.ERR_LASTCODE) {
            text = nameOf(errorClass(code)) + (text.isEmpty() ? "" : ", last in " + text);
        } else {
            added(code);
        }
        result.set(text, Abi.MAX_ERROR_STRING);
    }

    /** Keeps the cause of the latest error of a class, which is then part of its string. */
    static synchronized void remember(int code, String cause) {
        if (code <= Abi.ERR_LASTCODE) {
            TEXTS.put(code, cause);
        }
    }

    static String nameOf(int code) {
        for (Field field : Abi.class.getDeclaredFields()) {
            try {
                if (field.getName().matches("SUCCESS|(T_)?ERR_.*") && field.getInt(null) == code) {
                    return "MPI_" + field.getName();
                }
            } catch (IllegalAccessException e) {
                throw new LinkageError("the constants are of this package", e);
            }
        }
        return "error " + code;
    }

    private static int add(int errorClass) {
        int code = LAST.get(ValueLayout.JAVA_INT, 0) + 1;
        CLASSES.put(code, errorClass);
        LAST.set(ValueLayout.JAVA_INT, 0, code);
        return code;
    }

    private static int added(int code) {
        if (!CLASSES.containsKey(code)) {
            throw new Failure(Abi.ERR_ARG, code + " is no error code that the program has added");
        }
        return code;
    }
}
