package io.weft.cli.program;

import io.weft.mpi.Mpi;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts Weft on a program's class path. */
public final class ClassPath {
    public static final String VARIABLE = "CLASSPATH";
    static final Set<String> OPTIONS = Set.of("-cp", "-classpath", "--class-path");
    private static final String JOINED_OPTION = "--class-path=";

    private ClassPath() {}

    /** Returns the core and the package {@code mpi}, which lies beside it. */
    public static String ofWeft(Face face) {
        try {
            Path core = Path.of(Mpi.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            return core + File.pathSeparator + core.resolveSibling(face.jar);
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Weft comes first, so that it wins over an mpi.jar that an old script still names. */
    static String withWeft(Face face, String classPath) {
        return ofWeft(face) + File.pathSeparator + classPath;
    }

    public static String inherited(Map<String, String> environment) {
        return environment.getOrDefault(VARIABLE, ".");
    }

    /** Adds Weft to the arguments of {@code java} or {@code javac}, of which the first few are the tool's options. */
    public static List<String> addTo(Face face, List<String> arguments, int options, Map<String, String> environment) {
        List<String> result = new ArrayList<>(arguments);
        for (int i = 0; i < options; i++) {
            String argument = arguments.get(i);
            if (OPTIONS.contains(argument) && i + 1 < arguments.size()) {
                result.set(i + 1, withWeft(face, arguments.get(i + 1)));
            } else if (argument.startsWith(JOINED_OPTION)) {
                result.set(i, JOINED_OPTION + withWeft(face, argument.substring(JOINED_OPTION.length())));
            }
        }
        // The last class path wins, so this one holds only if the user gave none.
        result.addAll(0, List.of("-cp", withWeft(face, inherited(environment))));
        return result;
    }
}
