package io.weft.cli.program;

import static java.util.Objects.requireNonNull;

import io.weft.mpi.Mpi;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts Weft on a program's class path. */
public final class ClassPath {
    public static final String VARIABLE = "CLASSPATH";
    static final Set<String> OPTIONS = Set.of("-cp", "-classpath", "--class-path");
    private static final String JOINED_OPTION = "--class-path=";

    private ClassPath() {}

    /** Returns the core and the package {@code mpi}, which lies beside it. */
    public static String ofWeft(MpiBinding binding) {
        return core() + File.pathSeparator + core().resolveSibling(binding.jar);
    }

    static Path core() {
        try {
            return Path.of(Mpi.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Resolves the entries of a class path against the launcher's working folder. */
    public static String absolute(String classPath) {
        return Arrays.stream(classPath.split(File.pathSeparator, -1))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** Puts a folder's jars in the place of {@code folder/*}, as the commands of the JDK do and its compiler in a JVM does not. */
    static String expanded(String classPath) {
        return Arrays.stream(classPath.split(File.pathSeparator, -1))
                .flatMap(ClassPath::expandedEntry)
                .collect(Collectors.joining(File.pathSeparator));
    }

    private static Stream<String> expandedEntry(String entry) {
        File file = new File(entry).getAbsoluteFile();
        File[] jars = file.getName().equals("*")
                ? requireNonNull(file.getParentFile())
                        .listFiles((_, name) -> name.toLowerCase(Locale.ROOT).endsWith(".jar"))
                : null;
        return jars == null
                ? Stream.of(entry)
                : Arrays.stream(jars).map(File::toString).sorted();
    }

    /** Weft comes first, so that it wins over an mpi.jar that an old script still names. */
    static String withWeft(MpiBinding binding, String classPath) {
        return ofWeft(binding) + File.pathSeparator + classPath;
    }

    public static String inherited(Map<String, String> environment) {
        return environment.getOrDefault(VARIABLE, ".");
    }

    /** Adds Weft to the arguments of {@code java} or {@code javac}, of which the first few are the tool's options. */
    public static List<String> addTo(
            MpiBinding binding, List<String> arguments, int options, Map<String, String> environment) {
        List<String> result = new ArrayList<>(arguments);
        for (int i = 0; i < options; i++) {
            String argument = arguments.get(i);
            if (OPTIONS.contains(argument) && i + 1 < arguments.size()) {
                result.set(i + 1, withWeft(binding, arguments.get(i + 1)));
            } else if (argument.startsWith(JOINED_OPTION)) {
                result.set(i, JOINED_OPTION + withWeft(binding, argument.substring(JOINED_OPTION.length())));
            }
        }
        // The last class path wins, so this one holds only if the user gave none.
        result.addAll(0, List.of("-cp", withWeft(binding, inherited(environment))));
        return result;
    }
}
