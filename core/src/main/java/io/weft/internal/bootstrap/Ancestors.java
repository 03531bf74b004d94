package io.weft.internal.bootstrap;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What Linux tells of the processes that this one descends from. Elsewhere nothing is found.
 *
 * <p>A rank's child inherits the launcher's variables, just as a rank inherits them from a wrapper script, and a JVM cannot
 * take them out of its environment. So a process that joins a job keeps its own {@code /proc/PID/cmdline} open, which its
 * descendants can see and a wrapper does not do.
 */
public final class Ancestors {
    private static final String SELF = "/proc/self";
    private static final String MARK = "/cmdline";

    /** Hydra gives the ranks of each job the same numbers, so its variables may equal those of an outer job. */
    private static final String HYDRA = "(hydra_pmi_proxy)";

    private static final class Mark {
        static final @Nullable InputStream OPEN = open();

        private static @Nullable InputStream open() {
            try {
                return new FileInputStream(SELF + MARK);
            } catch (IOException e) {
                return null;
            }
        }
    }

    private Ancestors() {}

    /** Shows to descendants, for as long as this process lives, that it is a rank. */
    public static void markAsRank() {
        var _ = Mark.OPEN;
    }

    /** Tells whether a launcher's variable has come down unchanged from a process that has joined its job. */
    public static boolean isFromRank(String variable, String value) {
        String entry = "\0" + variable + "=" + value + "\0";
        for (String process = parentOf(SELF);
                process != null && ("\0" + read(process + "/environ")).contains(entry);
                process = parentOf(process)) {
            if (variable.startsWith("PMI_") && read(process + "/stat").contains(HYDRA)) {
                return false;
            }
            if (isMarked(process)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isMarked(String process) {
        File[] descriptors = new File(process, "fd").listFiles();
        for (int i = 0; descriptors != null && i < descriptors.length; i++) {
            try {
                if (Files.readSymbolicLink(descriptors[i].toPath()).equals(Path.of(process + MARK))) {
                    return true;
                }
            } catch (IOException e) {
                // It was closed meanwhile.
            }
        }
        return false;
    }

    /** Returns the file of a library, such as {@code libpmix.so}, that the nearest ancestor to have loaded it uses. */
    public static @Nullable String fileOfLibrary(String name) {
        for (String process = parentOf(SELF); process != null; process = parentOf(process)) {
            String maps = read(process + "/maps");
            int found = maps.indexOf("/" + name);
            if (found >= 0) {
                // The path is the last field of its line, and no other field has a slash.
                return maps.substring(maps.indexOf('/', maps.lastIndexOf('\n', found)), maps.indexOf('\n', found));
            }
        }
        return null;
    }

    /** A process's line begins {@code PID (NAME) STATE PARENT}, and the name may hold any character. */
    private static @Nullable String parentOf(String process) {
        String line = read(process + "/stat");
        String[] fields = line.substring(line.lastIndexOf(')') + 1).split(" ", 4);
        return fields.length < 4 || fields[2].equals("0") ? null : "/proc/" + fields[2];
    }

    /** Returns the empty string for a process that has ended, or that is another user's. */
    private static String read(String file) {
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            return "";
        }
    }
}
