package io.weft.faults;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weft.testing.Command;

/** The kernel's list of the sockets that listen. */
final class Sockets {
    private Sockets() {}

    /** Returns a line for each that the arguments of {@code ss} select. */
    static String listening(String... arguments) {
        assumeTrue(Command.shell("command -v ss").run().status() == 0, "needs iproute2");
        return Command.shell("ss -Hln \"$@\"", arguments).run().succeeded();
    }
}
