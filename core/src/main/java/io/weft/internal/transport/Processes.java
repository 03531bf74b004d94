package io.weft.internal.transport;

import io.weft.internal.os.Libc;
import io.weft.internal.os.SystemVSegment;
import io.weft.internal.util.Machine;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.nio.charset.StandardCharsets;

/**
 * The numbers by which processes that share memory watch each other. A positive one is a process id. A rank in a container of its own has
 * no id that its peers can see. Its number is the complement of the id of a {@link SystemVSegment} that only it attaches, and that
 * the kernel therefore frees when it dies.
 */
public final class Processes {
    private static final boolean IN_OWN_CONTAINER = isFirstProcessARank() && Libc.isAvailable();

    private Processes() {}

    private static final class Token {
        static final int NUMBER = make();

        private static int make() {
            try {
                return ~SystemVSegment.create(1, Arena.global()).id();
            } catch (IOException e) {
                return 0;
            }
        }
    }

    /** A launcher's variables reach the first process of a PID namespace only if the launcher is outside it. */
    private static boolean isFirstProcessARank() {
        try (InputStream in = new FileInputStream("/proc/1/environ")) {
            String variables = '\0' + new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
            return variables.contains("\0WEFT_JOB_RANK=")
                    || variables.contains("\0PMIX_RANK=")
                    || variables.contains("\0PMI_RANK=");
        } catch (IOException anotherUsers) {
            return false;
        }
    }

    /** Returns the number of this process. It is the process id too where System V memory is refused. */
    public static int self() {
        return IN_OWN_CONTAINER && Token.NUMBER != 0
                ? Token.NUMBER
                : (int) ProcessHandle.current().pid();
    }

    public static boolean isProcessId(long number) {
        return number > 0;
    }

    public static boolean isAlive(long number) {
        return isProcessId(number) ? Machine.isAlive(number) : SystemVSegment.exists(~(int) number);
    }
}
