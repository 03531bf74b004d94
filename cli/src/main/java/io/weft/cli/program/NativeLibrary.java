package io.weft.cli.program;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lets a command that is no JVM find Weft's C libraries, whichever libraries of those names it was linked with. */
final class NativeLibrary {
    /** Is set by {@code bin/weft}. */
    private static final Path FOLDER = Path.of(System.getProperty("io.weft.native", ""));

    private static final Path JDK = Path.of(System.getProperty("java.home"));
    private static final String PRELOADS = "libweft_preload";

    private NativeLibrary() {}

    /** Returns the variables for a command, given those that it has. There are none where the library is not built. */
    static Map<String, String> variables(Map<String, String> environment, List<String> jvmOptions) {
        if (!Files.exists(FOLDER.resolve(PRELOADS + ".so"))) {
            return Map.of();
        }
        List<String> options = new ArrayList<>(jvmOptions);
        // The ahead-of-time cache serves only a class path that begins with the very jar that it was made from.
        options.add("-Djava.class.path=" + ClassPath.core() + File.pathSeparator + FOLDER.resolve("weft-c-abi.jar"));
        Map<String, String> variables = new HashMap<>(Map.of(
                "WEFT_JAVA_HOME", JDK.toString(),
                "WEFT_JOB_JVM_OPTIONS", String.join("\n", options),
                "LD_LIBRARY_PATH",
                        joined(FOLDER.toString(), environment.getOrDefault("LD_LIBRARY_PATH", ""), restOfUcx())));
        if (!"".equals(environment.get("LD_PRELOAD"))) {
            variables.put("LD_PRELOAD", joined(environment.getOrDefault("LD_PRELOAD", ""), preloads()));
            // The address sanitizer would refuse to come after these.
            variables.put(
                    "ASAN_OPTIONS", joined("verify_asan_link_order=0", environment.getOrDefault("ASAN_OPTIONS", "")));
        }
        Path suppressions = FOLDER.resolveSibling("share/weft");
        // GCC 12's sanitizer guesses the size of the JVM's thread-local storage, and crashes if it guesses wrong.
        String leaks = "intercept_tls_get_addr=0:print_suppressions=0:suppressions=\""
                + suppressions.resolve("lsan.supp") + "\"";
        variables.put("LSAN_OPTIONS", joined(leaks, environment.getOrDefault("LSAN_OPTIONS", "")));
        // Valgrind splits its variable at every space.
        if (!suppressions.toString().contains(" ")) {
            String errors = "--suppressions=" + suppressions.resolve("valgrind.supp");
            variables.put("VALGRIND_OPTS", (errors + " " + environment.getOrDefault("VALGRIND_OPTS", "")).strip());
        }
        return variables;
    }

    /**
     * The JDK's library lets a program handle SIGSEGV, which the JVM needs too. It comes last, since Weft's has a {@code signal} of its
     * own. The loader would split a path at its spaces.
     */
    private static String preloads() {
        Stream<String> own = Arrays.stream(
                        Objects.requireNonNull(FOLDER.toFile().list()))
                .filter(name -> name.startsWith(PRELOADS))
                .sorted()
                .map(name -> FOLDER.toString().contains(" ")
                        ? name
                        : FOLDER.resolve(name).toString());
        String signals = JDK.resolve("lib/libjsig.so").toString();
        return joined(own.collect(Collectors.joining(File.pathSeparator)), signals.contains(" ") ? "" : signals);
    }

    /** Returns the folder of what a program for UCP needs besides libucp. It must not hide the system's UCX, of which an MPI may need more. */
    private static String restOfUcx() {
        Path cache = Path.of("/etc/ld.so.cache");
        try {
            boolean installed = Files.exists(cache)
                    && Files.readString(cache, StandardCharsets.ISO_8859_1).contains("libucs.so.0");
            return installed ? "" : FOLDER.resolve("ucx").toString();
        } catch (IOException e) {
            return "";
        }
    }

    private static String joined(String... entries) {
        return Arrays.stream(entries).filter(entry -> !entry.isEmpty()).collect(Collectors.joining(File.pathSeparator));
    }
}
