package io.weft.cli.program;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What some ranks run, as the user gave it. Each host makes its own command line of that, since its JDK and its PATH may
 * differ from the launcher's.
 *
 * @param words the program and its arguments
 * @param variables those to set, on top of each host's own
 * @param origin the launcher's working folder
 * @param folder the ranks' working folder, if the user chose one
 * @param compiled the classes, if the program is a source file
 */
public record Program(
        MpiBinding binding,
        List<String> words,
        @Nullable String classPath,
        List<String> jvmOptions,
        Map<String, String> variables,
        String origin,
        @Nullable String folder,
        @Nullable Compiled compiled) {
    /** The files that the compiler has made, by their relative names. */
    public record Compiled(String mainClass, Map<String, byte[]> files) {}

    Program with(Compiled classes) {
        return new Program(binding, words, classPath, jvmOptions, variables, origin, folder, classes);
    }
}
