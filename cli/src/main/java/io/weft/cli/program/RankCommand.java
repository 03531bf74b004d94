package io.weft.cli.program;

import io.weft.internal.bootstrap.launcher.LaunchEnvironment;
import io.weft.internal.bootstrap.sharedjvm.SharedJvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Builds the command line and the environment of the ranks, so that any JVM among them finds JDK 25 and Weft. */
public final class RankCommand {
    private static final Path JDK_TOOLS = Path.of(System.getProperty("java.home"), "bin");
    private static final Pattern COLLECTOR = Pattern.compile("-XX:\\+Use\\w+GC");

    /** Is set by {@code bin/weft} if it has a folder of ahead-of-time caches for this JDK and these jars. */
    private static final String CACHES = "io.weft.caches";

    /** A cache serves only a class path that begins with the jars that it was made from. */
    private static final String PLAIN_CACHE = "rank.aot";

    private static final String OPEN_MPI_CACHE = "weft-ompi-java.aot";
    private static final String C_CACHE = "weft-c-abi.aot";

    /** Is set by {@code bin/weft} to an option for the JVM, if the address space is limited. */
    private static final String CLASS_SPACE = "io.weft.class.space";

    private static final Pattern OWN_CLASS_SPACE = Pattern.compile("-XX:CompressedClassSpaceSize");

    private static final Pattern OWN_COMPILE_COMMANDS = Pattern.compile("-XX:(CompileCommand|Flags=)");

    /** The JVM refuses a cache together with these. */
    private static final Pattern OWN_SHARING =
            Pattern.compile("-Xshare|-XX:.?(AOT|Shared|Archive|AutoCreateShared|DumpLoaded)");

    /** With fewer cores per rank, a collector's own threads only take time from other ranks. */
    private static final int CORES_FOR_PARALLEL_COLLECTION = 4;

    /** With fewer, so does the JIT. */
    private static final int CORES_FOR_EAGER_COMPILATION = 2;

    /** Beyond it, a JVM drops its oldest events. */
    private static final String LARGEST_RECORDING = "256m";

    private final Program program;
    private final HeapShare heap;
    private final Map<String, String> environment;

    /**
     * How to start a rank on this host.
     *
     * @param variables those to set. The others are inherited as they are, since that keeps values that are not valid text.
     */
    public record Line(List<String> words, boolean isJava, Map<String, String> variables, Path folder) {
        /** Returns the line of a JVM that runs the same main class as several ranks. */
        public Line shared(int inputRank) {
            int main = isJava ? 1 + JavaOptions.count(words.subList(1, words.size())) : words.size();
            if (main == words.size()
                    || words.get(main).startsWith("-")
                    || words.get(main).endsWith(".java")) {
                throw LaunchException.usage("--ranks-per-jvm needs a .java file, a jar or a main class as the program");
            }
            List<String> all = new ArrayList<>(words);
            // This JVM has only the core on its class path.
            all.subList(0, main).replaceAll(option -> option.replace(OPEN_MPI_CACHE, PLAIN_CACHE));
            all.addAll(
                    main,
                    List.of(
                            "-cp",
                            ClassPath.core().toString(),
                            SharedJvm.class.getName(),
                            Integer.toString(inputRank),
                            JavaOptions.lastValue(words.subList(1, main), ClassPath.OPTIONS)));
            return new Line(all, true, variables, folder);
        }

        /** Returns the line of a JVM that waits for a debugger on loopback. */
        public Line debugged(int port) {
            if (!isJava) {
                throw LaunchException.usage("--debug needs a .java file, a jar or a main class as the program");
            }
            return with("-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:" + port);
        }

        /** Returns the line of a JVM that leaves a recording of Weft's events alone. Another command stays as it is. */
        public Line recorded(Path file) {
            return !isJava
                    ? this
                    : with(
                            "-Xlog:jfr+startup=off",
                            "-XX:FlightRecorderOptions:repository=\"" + file.getParent() + "\"",
                            "-XX:StartFlightRecording:settings=none,maxsize=" + LARGEST_RECORDING
                                    + ",dumponexit=true,filename=\"" + file + "\"");
        }

        /** Returns the line with its {@link Placeholders} replaced. */
        public Line ofRank(int rank, int size) {
            return new Line(Placeholders.replace(words, rank, size), isJava, variables, folder);
        }

        private Line with(String... options) {
            List<String> all = new ArrayList<>(words);
            all.addAll(1, List.of(options));
            return new Line(all, true, variables, folder);
        }

        /** A Java rank binds its own thread. Any other command is bound as a whole. */
        public List<String> boundTo(List<Integer> processors) {
            return isJava || processors.isEmpty()
                    ? words
                    : Stream.concat(Stream.of("taskset", "-c", LaunchEnvironment.text(processors)), words.stream())
                            .toList();
        }
    }

    public RankCommand(Program program, HeapShare heap) {
        this.program = program;
        this.heap = heap;
        this.environment = new HashMap<>(System.getenv());
        environment.putAll(program.variables());
        if (program.classPath() != null) {
            environment.put(ClassPath.VARIABLE, program.classPath());
        }
    }

    String libraries() {
        return ClassPath.inherited(environment);
    }

    MpiBinding bindingFor(String classPath) {
        return program.binding().orThatOn(classPath, folder());
    }

    /** The function puts compiled classes into a folder of this host. */
    public Line line(Function<Program.Compiled, Path> unpacker) {
        Path folder = folder();
        String name = program.words().getFirst();
        String java = JDK_TOOLS.resolve("java").toString();
        List<String> words =
                new ArrayList<>(program.words().subList(1, program.words().size()));
        Program.Compiled compiled = program.compiled();
        if (name.equals("java") || name.endsWith(File.separator + "java")) {
            java = name.equals("java") ? java : name;
        } else if (compiled != null) {
            words.addAll(
                    0,
                    List.of("-cp", unpacker.apply(compiled) + File.pathSeparator + libraries(), compiled.mainClass()));
        } else if (name.endsWith(".jar")) {
            words.addAll(0, List.of("-jar", existing(name).toString()));
        } else if (program.classPath() != null && !name.contains(File.separator)) {
            words.addFirst(name);
        } else {
            words.addFirst(executable(name));
            Map<String, String> variables = variables(bindingFor(libraries()));
            variables.putAll(NativeLibrary.variables(
                    environment,
                    Stream.concat(tuning(program.jvmOptions(), true, C_CACHE).stream(), program.jvmOptions().stream())
                            .toList()));
            List<String> memory = new ArrayList<>(heapOptions(program.jvmOptions()));
            memory.addAll(classSpaceOptions(program.jvmOptions()));
            if (!memory.isEmpty()) {
                String options = String.join(" ", memory) + " " + environment.getOrDefault(HeapShare.VARIABLE, "");
                variables.put(HeapShare.VARIABLE, options.strip());
            }
            return new Line(words, false, variables, folder);
        }
        return javaLine(java, words);
    }

    /** A host that lacks the launcher's folder stays in its own, as with Open MPI. */
    private Path folder() {
        Path folder = Path.of(Objects.requireNonNullElse(program.folder(), program.origin()));
        if (program.folder() != null && !Files.isDirectory(folder)) {
            throw LaunchException.usage("there is no folder " + folder);
        }
        return Files.isDirectory(folder) ? folder : Path.of(".");
    }

    /** Returns the ranks' variables, with which a script that runs {@code java} finds this JDK and Weft. */
    private Map<String, String> variables(MpiBinding binding) {
        Map<String, String> result = new HashMap<>(program.variables());
        result.entrySet().removeIf(variable -> variable.getValue().equals(System.getenv(variable.getKey())));
        result.put("PATH", path());
        result.put("PWD", workingFolder());
        result.put(ClassPath.VARIABLE, ClassPath.withWeft(binding, libraries()));
        return result;
    }

    /** Keeps the inherited name of the ranks' folder, which may lead through a link, as long as it is right. */
    private String workingFolder() {
        Path inherited = Path.of(environment.getOrDefault("PWD", ""));
        try {
            boolean isRight =
                    inherited.isAbsolute() && Files.exists(inherited) && Files.isSameFile(inherited, folder());
            return (isRight ? inherited : folder().toRealPath()).toString();
        } catch (IOException e) {
            throw new LaunchException(1, "cannot use the folder " + folder() + ": " + e.getMessage());
        }
    }

    private String path() {
        return JDK_TOOLS + (environment.containsKey("PATH") ? File.pathSeparator + environment.get("PATH") : "");
    }

    private Line javaLine(String executable, List<String> given) {
        List<String> arguments = new ArrayList<>(program.jvmOptions());
        arguments.addAll(given);
        int options = JavaOptions.count(arguments);
        if (options + 1 < arguments.size() && arguments.get(options).equals("-jar")) {
            // With -jar, java would ignore the class path, and so Weft.
            String jar = existing(arguments.get(options + 1)).toString();
            String classPath = program.classPath();
            arguments.subList(options, options + 2).clear();
            arguments.addAll(
                    options,
                    List.of("-cp", classPath == null ? jar : jar + File.pathSeparator + classPath, mainClass(jar)));
            options += 2;
        }
        if (options < arguments.size() && JavaOptions.namesModule(arguments.get(options))) {
            arguments.addAll(options, ModulePath.options(arguments.subList(0, options), folder()));
        }
        List<String> command = new ArrayList<>();
        command.add(executable);
        command.add("--enable-native-access=ALL-UNNAMED");
        // A killed JVM would leave its file of counters behind.
        command.add("-XX:+PerfDisableSharedMem");
        String ownPath = JavaOptions.lastValue(arguments.subList(0, options), ClassPath.OPTIONS);
        MpiBinding binding = bindingFor(ownPath.isEmpty() ? libraries() : ownPath);
        command.addAll(tuning(
                arguments.subList(0, options),
                Path.of(executable).startsWith(JDK_TOOLS),
                binding == MpiBinding.OPEN_MPI ? OPEN_MPI_CACHE : PLAIN_CACHE));
        command.addAll(ClassPath.addTo(binding, arguments, options, environment));
        return new Line(command, true, variables(binding), folder());
    }

    /** Returns the options that fit a JVM to its host, but for those that would clash with the user's. */
    private List<String> tuning(List<String> chosen, boolean ofThisJdk, String cache) {
        List<String> options = new ArrayList<>(heapOptions(chosen));
        if (!options.isEmpty() && !mayHave(chosen, HeapShare.OWN_SIZE)) {
            options.add(HeapShare.LIMIT);
        }
        options.addAll(classSpaceOptions(chosen));
        // Two collectors would be an error.
        int coresPerRank = Runtime.getRuntime().availableProcessors() / heap.ranksOfHost();
        if (coresPerRank < CORES_FOR_PARALLEL_COLLECTION && !mayHave(chosen, COLLECTOR)) {
            options.add("-XX:+UseSerialGC");
        }
        if (ofThisJdk && !mayHave(chosen, OWN_COMPILE_COMMANDS)) {
            options.add("-XX:CompileCommandFile=" + Installation.file("libexec", "compile-commands"));
            if (coresPerRank < CORES_FOR_EAGER_COMPILATION) {
                options.add("-XX:Flags=" + Installation.file("libexec", "compile-thresholds"));
            }
        }
        String caches = System.getProperty(CACHES);
        if (caches != null && ofThisJdk && !mayHave(chosen, OWN_SHARING)) {
            options.addAll(List.of("-XX:AOTCache=" + Path.of(caches, cache), "-Xlog:aot*=off,cds*=off"));
            // At the address that it was made for, a cache need not be rewritten, and the ranks of a host share its
            // pages.
            options.addAll(List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:ArchiveRelocationMode=0"));
        }
        return options;
    }

    /** A size in a file of arguments comes later on the command line, and wins by that. */
    private List<String> heapOptions(List<String> chosen) {
        return withVariables(chosen).anyMatch(HeapShare.OWN_SIZE.asPredicate()) ? List.of() : heap.options();
    }

    private List<String> classSpaceOptions(List<String> chosen) {
        String option = System.getProperty(CLASS_SPACE, "");
        return option.isEmpty() || withVariables(chosen).anyMatch(OWN_CLASS_SPACE.asPredicate())
                ? List.of()
                : List.of(option);
    }

    /** Tells whether the user may have given a JVM some kind of option. */
    private boolean mayHave(List<String> options, Pattern kind) {
        return withVariables(options)
                .anyMatch(
                        option -> option.startsWith("@") || kind.matcher(option).find());
    }

    private Stream<String> withVariables(List<String> options) {
        return Stream.concat(
                options.stream(),
                Stream.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
                        .map(variable -> environment.getOrDefault(variable, "")));
    }

    private static String mainClass(String jar) {
        try (JarFile file = new JarFile(jar)) {
            Manifest manifest = file.getManifest();
            String main = manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
            if (main == null) {
                throw LaunchException.usage(jar + " names no Main-Class; name one, as in -cp " + jar + " Main");
            }
            return main.strip();
        } catch (IOException e) {
            throw LaunchException.usage(jar + " is not a readable jar: " + e.getMessage());
        }
    }

    /** Looks in the launcher's folder, and then in the ranks'. */
    Path existing(String name) {
        return Stream.of(Path.of(program.origin()), folder())
                .map(folder -> folder.resolve(name).toAbsolutePath())
                .filter(Files::isRegularFile)
                .findFirst()
                .orElseThrow(() -> new LaunchException(LaunchException.NOT_FOUND, "there is no file " + name));
    }

    /** Looks on the ranks' PATH, and then in their folder as Open MPI does. */
    private String executable(String name) {
        if (name.contains(File.separator)) {
            return existing(name).toString();
        }
        return SearchPath.find(name, path() + File.pathSeparator + ".", folder())
                .orElseThrow(() -> new LaunchException(
                        LaunchException.NOT_FOUND,
                        "there is no command " + name + "; to run a class, give its class path, as in -cp . " + name));
    }
}
