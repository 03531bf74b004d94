package io.weft.cli.program;

import io.weft.mpi.Mpi;
import java.io.File;
import java.lang.module.FindException;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Adds Weft to a program that {@code java} starts as a module. */
final class ModulePath {
    private static final String CORE = "io.weft";

    private ModulePath() {}

    /**
     * Returns the options that give native access to the module that holds Weft, which may be the program's fat jar. If none does,
     * they add Weft to the path.
     */
    static List<String> options(List<String> given, Path folder) {
        String path = JavaOptions.lastValue(given, Set.of("-p", "--module-path"));
        Path[] entries = Arrays.stream(path.split(File.pathSeparator, -1))
                .map(folder::resolve)
                .toArray(Path[]::new);
        try {
            return ModuleFinder.of(entries).findAll().stream()
                    .filter(module -> module.descriptor().packages().contains(Mpi.class.getPackageName()))
                    .map(module -> List.of(
                            "--enable-native-access=" + module.descriptor().name()))
                    .findFirst()
                    .orElseGet(() -> List.of(
                            "--module-path=" + path + File.pathSeparator + ClassPath.core(),
                            "--add-modules=" + CORE,
                            "--enable-native-access=" + CORE));
        } catch (FindException e) {
            throw LaunchException.usage("cannot read the module path " + path + ": " + e.getMessage());
        }
    }
}
