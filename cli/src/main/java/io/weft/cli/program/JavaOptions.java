package io.weft.cli.program;

import java.util.List;
import java.util.Set;

/** Reads the command line of {@code java}. */
final class JavaOptions {
    /** The options whose value is the next argument, beside those of the class path. */
    private static final Set<String> WITH_VALUE = Set.of(
            "-p",
            "--module-path",
            "--upgrade-module-path",
            "--add-modules",
            "--limit-modules",
            "--add-exports",
            "--add-opens",
            "--add-reads",
            "--patch-module",
            "--enable-native-access",
            "--source");

    private JavaOptions() {}

    /** Counts the arguments before the main class, the module or the jar. */
    static int count(List<String> arguments) {
        int count = 0;
        while (count < arguments.size()) {
            String argument = arguments.get(count);
            boolean option = argument.startsWith("-") || argument.startsWith("@");
            if (!option || argument.equals("-jar") || namesModule(argument)) {
                break;
            }
            count += WITH_VALUE.contains(argument) || ClassPath.OPTIONS.contains(argument) ? 2 : 1;
        }
        return Math.min(count, arguments.size());
    }

    static boolean namesModule(String argument) {
        return argument.equals("-m") || argument.equals("--module") || argument.startsWith("--module=");
    }

    /** Returns the value that counts for an option of several names, which is the last, or the empty string. */
    static String lastValue(List<String> options, Set<String> names) {
        String last = "";
        for (int i = 0; i < options.size(); i++) {
            String[] joined = options.get(i).split("=", 2);
            if (names.contains(joined[0])) {
                last = joined.length == 2 ? joined[1] : i + 1 < options.size() ? options.get(i + 1) : "";
            }
        }
        return last;
    }
}
