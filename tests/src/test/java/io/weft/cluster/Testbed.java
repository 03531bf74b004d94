package io.weft.cluster;

import static org.junit.jupiter.api.Assumptions.abort;

import io.weft.testing.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Runs shell scripts in the test beds. A script has {@code $MPIRUN}, {@code $PEERS}, and {@code $WORK}: the words after
 * a launcher's own that run {@link Workloads}.
 */
final class Testbed {

    private Testbed() {}

    /** Skips the tests, and says so, unless this machine can run them. */
    static void require() {
        boolean installed = Stream.of(
                        "/usr/sbin/sshd",
                        "/usr/sbin/slurmd",
                        "/usr/sbin/nft",
                        Command.PEERS + "/gridengine",
                        Command.PEERS + "/mpich/bin/mpiexec",
                        Command.PEERS + "/openmpi/bin/mpirun")
                .allMatch(file -> Files.exists(Path.of(file)));
        if (!installed
                || Command.of("/usr/bin/unshare", "--net", "--mount", "true")
                                .run()
                                .status()
                        != 0) {
            String reason = "The cluster tests are skipped: they need "
                    + (installed ? "root" : "what testbeds/install installs");
            System.err.println(reason);
            abort(reason);
        }
    }

    static Command hosts(String script) {
        return in("testbeds/hosts", script);
    }

    static Command slurm(String script) {
        return in("testbeds/slurm", script);
    }

    static Command gridEngine(String script) {
        return in("testbeds/gridengine", script);
    }

    private static Command in(String testbed, String script) {
        String classPath = System.getProperty("java.class.path");
        return Command.of(testbed, "sh", "-c", script)
                .with("MPIRUN", Command.ROOT.resolve("bin/mpirun").toString())
                .with("PEERS", Command.PEERS.toString())
                .with("CLASSPATH", classPath)
                .with(
                        "WORK",
                        System.getProperty("java.home")
                                + "/bin/java --enable-native-access=ALL-UNNAMED -XX:+PerfDisableSharedMem "
                                + Command.QUICK_START + " -cp "
                                + classPath + " " + Workloads.class.getName());
    }
}
