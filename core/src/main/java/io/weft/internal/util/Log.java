package io.weft.internal.util;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/**
 * Writes the messages of one rank or worker to standard error.
 *
 * @param notices takes a topic and a text, and prints only the first text on each topic
 */
public record Log(String owner, Level threshold, BiConsumer<String, String> notices) {
    public Log(String owner, Level threshold) {
        this(owner, threshold, onceEach(owner));
    }

    private static BiConsumer<String, String> onceEach(String owner) {
        Set<String> topics = ConcurrentHashMap.newKeySet();
        return (topic, text) -> {
            if (topics.add(topic)) {
                print(owner, text);
            }
        };
    }

    /** How much is written, from least to most. */
    public enum Level {
        ERROR,
        WARN,
        INFO,
        DEBUG
    }

    public void warn(String message) {
        write(Level.WARN, message);
    }

    public void warn(String message, Throwable thrown) {
        warn(message + " " + traceOf(thrown).stripTrailing());
    }

    public static String traceOf(Throwable thrown) {
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        return trace.toString();
    }

    /** Warns of something that other ranks are likely to meet too. A job prints one notice on each topic. */
    public void notice(String topic, String message) {
        if (Level.WARN.compareTo(threshold) <= 0) {
            notices.accept(topic, message);
        }
    }

    public void info(String message) {
        write(Level.INFO, message);
    }

    public void debug(String message) {
        write(Level.DEBUG, message);
    }

    private void write(Level level, String message) {
        if (level.compareTo(threshold) <= 0) {
            print(owner, message);
        }
    }

    private static void print(String owner, String message) {
        System.err.println("weft: " + owner + ": " + message);
    }
}
