package io.weft.base;

import java.io.PrintWriter;
import java.io.StringWriter;

/** Writes one party's notices to standard error. */
public record Log(String party, Level threshold) {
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
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        warn(message + " " + trace.toString().stripTrailing());
    }

    public void info(String message) {
        write(Level.INFO, message);
    }

    public void debug(String message) {
        write(Level.DEBUG, message);
    }

    private void write(Level level, String message) {
        if (level.compareTo(threshold) <= 0) {
            System.err.println("weft: " + party + ": " + message);
        }
    }
}
