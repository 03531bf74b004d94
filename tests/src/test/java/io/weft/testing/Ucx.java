package io.weft.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Builds C programs against the UCX that comes with conda-forge's Open MPI. */
public final class Ucx {
    public static final Path HOME = Command.PEERS.resolve("openmpi");

    private Ucx() {}

    /** Skips the tests unless it is installed, and Weft's C libraries have been built. */
    public static void require() {
        assumeTrue(Boolean.getBoolean("c-abi"), "needs a C compiler");
        assumeTrue(Files.exists(HOME.resolve("include/ucp/api/ucp.h")), "needs what testbeds/install installs");
    }

    /** Returns the path of a program that finds UCX by its run path, or else does not find it at all. */
    public static String build(Path source, Path folder, boolean withRunPath) {
        Path program = folder.resolve(source.getFileName() + "." + withRunPath);
        List<String> words =
                new ArrayList<>(List.of("-Wall", "-Werror", "-pthread", "-o", program.toString(), source.toString()));
        words.addAll(List.of(
                "-I" + HOME + "/include",
                "-L" + HOME + "/lib",
                "-Wl,--no-as-needed,-z,now",
                "-lucp",
                "-luct",
                "-lucs",
                "-lucm"));
        if (withRunPath) {
            words.add("-Wl,--disable-new-dtags,-rpath," + HOME + "/lib");
        }
        Command.of("/usr/bin/cc", words).run().succeeded();
        return program.toString();
    }

    public static Path source(String name) {
        return Command.ROOT.resolve("tests/src/test/c").resolve(name);
    }
}
