package io.weft.cli.launch;

import io.weft.internal.util.Machine;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Catches SIGUSR1 and SIGUSR2, which schedulers send before a time limit and which would otherwise end the process. */
final class UserSignals {
    static final List<String> NAMES = List.of("USR1", "USR2");

    private UserSignals() {}

    /** Returns a command that outlives these signals. A scheduler may send them to the launcher's whole process group, and so to ssh. */
    static List<String> ignoredBy(List<String> command) {
        List<String> words = new ArrayList<>(List.of("/bin/sh", "-c", "trap '' USR1 USR2; exec \"$@\"", "weft"));
        words.addAll(command);
        return Machine.isPosix() ? words : command;
    }

    /** The JDK's only class for signals is reached by reflection, because javac warns of it and that cannot be suppressed. */
    static void handle(Consumer<String> handler) {
        for (String name : NAMES) {
            try {
                Class<?> signal = Class.forName("sun.misc.Signal");
                Class<?> type = Class.forName("sun.misc.SignalHandler");
                Object proxy = Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (_, _, _) -> {
                    handler.accept(name);
                    return null;
                });
                signal.getMethod("handle", signal, type)
                        .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
            } catch (ReflectiveOperationException e) {
                // The system has no such signal, or the JVM keeps it for itself.
            }
        }
    }
}
