package io.weft.c;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weft.testing.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Builds the tests' C programs in a folder. */
record CCompiler(Path folder) {
    static final Path TARGET = Command.ROOT.resolve("compat/c-abi/target");

    /** Skips the tests unless the library has been built. */
    static void require() {
        assumeTrue(Boolean.getBoolean("c-abi"), "needs a C compiler");
    }

    /** Returns conda-forge's MPICH, or skips the test. */
    static Path mpich() {
        Path mpich = Command.PEERS.resolve("mpich");
        assumeTrue(Files.exists(mpich.resolve("include/mpi_abi.h")), "needs what testbeds/install installs");
        return mpich;
    }

    static String source(String name) {
        return Command.ROOT.resolve("tests/src/test/c").resolve(name).toString();
    }

    /** Runs a compiler, and returns the path of what it has made. */
    String make(String compiler, String name, String... arguments) {
        List<String> words = new ArrayList<>(List.of("-Wall", "-Werror", "-o", name));
        words.addAll(List.of(arguments));
        Command.of(compiler, words).in(folder).run().succeeded();
        return folder.resolve(name).toString();
    }

    String program(String name) {
        return make("bin/mpicc", name, source(name + ".c"), "-pthread");
    }

    Command job(int ranks, String... words) {
        return Command.of(
                        "bin/mpirun",
                        Stream.concat(
                                        Stream.of("-np", Integer.toString(ranks), "-J=" + Command.QUICK_START),
                                        Stream.of(words))
                                .toList())
                .in(folder);
    }
}
