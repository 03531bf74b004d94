package io.weft.cli.program;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Finds commands as a shell does. */
public final class SearchPath {
    private SearchPath() {}

    /** Looks in a list of folders such as {@code PATH}. Relative names count from a working folder. */
    public static Optional<String> find(String command, String folders, Path workingFolder) {
        for (String folder : (command.contains(File.separator) ? "" : folders).split(File.pathSeparator, -1)) {
            Path file = workingFolder.resolve(folder).resolve(command).toAbsolutePath();
            if (Files.isRegularFile(file) && Files.isExecutable(file)) {
                return Optional.of(file.toString());
            }
        }
        return Optional.empty();
    }
}
