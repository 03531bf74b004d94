package io.weft.cli.program;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Builds the command line and the environment of the ranks, so that any JVM among them finds JDK 25 and Weft. */
public final class RankCommand {
    private static final Path JDK_TOOLS = Path.of(System.getProperty("java.home"), "bin");
    private static final Pattern COLLECTOR = Pattern.compile("-XX:\\+Use\\w+GC");

    /** With fewer cores per rank, a collector's own threads only take time from other ranks. */
    private static final int CORES_FOR_PARALLEL_COLLECTION = 4;

    /** The options of {@code java} whose value is the next argument. */
    private static final Set<String> OPTIONS_WITH_VALUE = Set.of(
            "-p",
            "--module-path",
            "--upgrade-module-path",
            "--add-modules",
            "--limit-modules",
            "--add-exports",
            "--add-opens",
            "--add-reads",
            "--patch-module",
            "--enable-native-access",
            "--source");

    private final Face face;
    private final int ranks;
    private final @Nullable String classPath;
    private final List<String> jvmOptions;
    private final Map<String, String> environment;

    public RankCommand(
            Face face,
            int ranks,
            @Nullable String classPath,
            List<String> jvmOptions,
            Map<String, String> environment) {
        this.face = face;
        this.ranks = ranks;
        this.classPath = classPath;
        this.jvmOptions = jvmOptions;
        this.environment = new HashMap<>(environment);
        if (classPath != null) {
            this.environment.put(ClassPath.VARIABLE, classPath);
        }
    }

    /** Returns the environment, in which a script that runs {@code java} gets the right one. */
    public Map<String, String> environment() {
        Map<String, String> result = new HashMap<>(environment);
        result.merge("PATH", JDK_TOOLS.toString(), (path, tools) -> tools + File.pathSeparator + path);
        result.put(ClassPath.VARIABLE, ClassPath.withWeft(face, ClassPath.inherited(environment)));
        return result;
    }

    /** Returns the command line. A source file is compiled into the folder. */
    public List<String> of(String program, List<String> arguments, Supplier<Path> folder) throws IOException {
        String java = JDK_TOOLS.resolve("java").toString();
        if (program.equals("java") || program.endsWith(File.separator + "java")) {
            return java(program.equals("java") ? java : program, arguments);
        }
        List<String> words = new ArrayList<>(arguments);
        if (program.endsWith(".java")) {
            String libraries = ClassPath.inherited(environment);
            Path classes = folder.get().resolve("classes");
            String main = SourceCompiler.compile(existing(program), ClassPath.withWeft(face, libraries), classes);
            words.addAll(0, List.of("-cp", classes + File.pathSeparator + libraries, main));
        } else if (program.endsWith(".jar")) {
            return ofJar(program, arguments);
        } else if (classPath != null && !program.contains(File.separator)) {
            words.addFirst(program);
        } else {
            words.addFirst(executable(program));
            return words;
        }
        return java(java, words);
    }

    /** Is {@link #of} for a jar of any name. */
    public List<String> ofJar(String jar, List<String> arguments) {
        List<String> words =
                new ArrayList<>(List.of("-jar", existing(jar).toAbsolutePath().toString()));
        words.addAll(arguments);
        return java(JDK_TOOLS.resolve("java").toString(), words);
    }

    private List<String> java(String executable, List<String> given) {
        List<String> arguments = new ArrayList<>(jvmOptions);
        arguments.addAll(given);
        int options = countOptions(arguments);
        if (options + 1 < arguments.size() && arguments.get(options).equals("-jar")) {
            // With -jar, java would ignore the class path, and so Weft.
            String jar = arguments.get(options + 1);
            arguments.subList(options, options + 2).clear();
            arguments.addAll(
                    options,
                    List.of("-cp", classPath == null ? jar : jar + File.pathSeparator + classPath, mainClass(jar)));
            options += 2;
        }
        List<String> command = new ArrayList<>();
        command.add(executable);
        command.add("--enable-native-access=ALL-UNNAMED");
        // A killed JVM would leave its file of counters behind.
        command.add("-XX:+PerfDisableSharedMem");
        if (suitsSerialCollector(arguments.subList(0, options))) {
            command.add("-XX:+UseSerialGC");
        }
        command.addAll(ClassPath.addTo(face, arguments, options, environment));
        return command;
    }

    /** Counts the arguments before the main class, the module or the jar. */
    private static int countOptions(List<String> arguments) {
        int count = 0;
        while (count < arguments.size()) {
            String argument = arguments.get(count);
            boolean option = argument.startsWith("-") || argument.startsWith("@");
            if (!option || Set.of("-jar", "-m", "--module").contains(argument)) {
                break;
            }
            count += OPTIONS_WITH_VALUE.contains(argument) || ClassPath.OPTIONS.contains(argument) ? 2 : 1;
        }
        return Math.min(count, arguments.size());
    }

    /** Two collectors would be an error, so it leaves the choice to a user who may have made one. */
    private boolean suitsSerialCollector(List<String> options) {
        List<String> all = new ArrayList<>(options);
        for (String variable : List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")) {
            all.add(environment.getOrDefault(variable, ""));
        }
        return Runtime.getRuntime().availableProcessors() < ranks * CORES_FOR_PARALLEL_COLLECTION
                && all.stream()
                        .noneMatch(option -> option.startsWith("@")
                                || COLLECTOR.matcher(option).find());
    }

    private static String mainClass(String jar) {
        try (JarFile file = new JarFile(existing(jar).toFile())) {
            Manifest manifest = file.getManifest();
            String main = manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
            if (main == null) {
                throw new LaunchException(
                        LaunchException.USAGE, jar + " names no Main-Class; name one, as in -cp " + jar + " Main");
            }
            return main.strip();
        } catch (IOException e) {
            throw new LaunchException(LaunchException.USAGE, jar + " is not a readable jar: " + e.getMessage());
        }
    }

    private static Path existing(String name) {
        Path file = Path.of(name);
        if (!Files.isRegularFile(file)) {
            throw new LaunchException(LaunchException.NOT_FOUND, "there is no file " + name);
        }
        return file;
    }

    /** Looks on the ranks' PATH, and then in the current folder as Open MPI does. */
    private String executable(String program) {
        if (program.contains(File.separator)) {
            return existing(program).toAbsolutePath().toString();
        }
        for (String folder : (environment().get("PATH") + File.pathSeparator + ".").split(File.pathSeparator, -1)) {
            Path file = Path.of(folder, program).toAbsolutePath();
            if (Files.isRegularFile(file) && Files.isExecutable(file)) {
                return file.toString();
            }
        }
        throw new LaunchException(
                LaunchException.NOT_FOUND,
                "there is no command " + program + "; to run a class, give its class path, as in -cp . " + program);
    }
}
