package io.weft.cli.program;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Lets a command that is no JVM find Weft's {@code libmpi_abi}, whichever library of that name it was linked with. */
final class NativeLibrary {
    /** Is set by {@code bin/weft}. */
    private static final Path FOLDER = Path.of(System.getProperty("io.weft.native", ""));

    private static final Path JDK = Path.of(System.getProperty("java.home"));
    private static final String PRELOAD = "libweft_preload.so";

    private NativeLibrary() {}

    /** Returns the variables for a command, given those that it has. There are none where the library is not built. */
    static Map<String, String> variables(Map<String, String> environment, List<String> jvmOptions) {
        if (!Files.exists(FOLDER.resolve(PRELOAD))) {
            return Map.of();
        }
        List<String> options = new ArrayList<>(jvmOptions);
        // The ahead-of-time cache serves only a class path that begins with the very jar that it was made from.
        options.add("-Djava.class.path=" + ClassPath.core() + File.pathSeparator + FOLDER.resolve("weft-c-abi.jar"));
        Map<String, String> variables = new HashMap<>(Map.of(
                "WEFT_JAVA_HOME", JDK.toString(),
                "WEFT_JOB_JVM_OPTIONS", String.join("\n", options),
                "LD_LIBRARY_PATH", joined(FOLDER.toString(), environment.getOrDefault("LD_LIBRARY_PATH", ""))));
        if (!"".equals(environment.get("LD_PRELOAD"))) {
            // The first lets a program handle SIGSEGV, which the JVM needs too. The loader would split a path at its
            // spaces.
            String signals = JDK.resolve("lib/libjsig.so").toString();
            String library = FOLDER.resolve(PRELOAD).toString();
            variables.put(
                    "LD_PRELOAD",
                    joined(
                            environment.getOrDefault("LD_PRELOAD", ""),
                            signals.contains(" ") ? "" : signals,
                            library.contains(" ") ? PRELOAD : library));
            // The address sanitizer would refuse to come after these.
            variables.put(
                    "ASAN_OPTIONS", joined("verify_asan_link_order=0", environment.getOrDefault("ASAN_OPTIONS", "")));
        }
        return variables;
    }

    private static String joined(String... entries) {
        return Arrays.stream(entries).filter(entry -> !entry.isEmpty()).collect(Collectors.joining(File.pathSeparator));
    }
}
