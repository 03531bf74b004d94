package io.weft.cli;

import io.weft.cli.hosts.Host;
import io.weft.cli.hosts.HostLists;
import io.weft.cli.program.ClassPath;
import io.weft.cli.program.LaunchException;
import io.weft.cli.program.MpiBinding;
import io.weft.cli.program.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The part of {@code weft run}'s command line that each of several programs has for itself. */
final class ProgramOptions {
    private static final String SEPARATOR = ":";

    @Option(
            names = {"-np", "-n", "--np", "-c"},
            paramLabel = "N",
            description = "The number of ranks. The default is one per slot or core.")
    @Nullable
    Integer ranks;

    @Option(
            names = {"--host", "-host", "-H", "-hosts"},
            paramLabel = "NAME[:SLOTS],...",
            description = "The hosts to run on.")
    private List<String> hostLists = new ArrayList<>();

    @Option(
            names = {"--hostfile", "-hostfile", "--machinefile", "-machinefile", "-f"},
            paramLabel = "FILE",
            description = "A file with a line NAME, NAME slots=N or NAME:N for each host.")
    private @Nullable Path hostfile;

    @Option(
            names = "-x",
            paramLabel = "NAME[=VALUE]",
            description = "Sets or passes on a variable in the ranks' environment.")
    private List<String> variables = new ArrayList<>();

    @Option(
            names = {"-cp", "-classpath", "--class-path"},
            paramLabel = "PATH",
            description = "The program's class path. Weft adds itself.")
    private @Nullable String classPath;

    @Option(
            names = {"-J", "--jvm-option"},
            paramLabel = "OPTION",
            description = "An option for each rank's JVM, as in -J=-Xmx2g.")
    private List<String> jvmOptions = new ArrayList<>();

    @Option(
            names = {"--wdir", "-wdir", "-wd"},
            paramLabel = "FOLDER",
            description = "The ranks' working folder.")
    private @Nullable Path folder;

    @Parameters(
            index = "0",
            paramLabel = "PROGRAM",
            description = "A .java file, a jar, a main class (with -cp), or any command.")
    private String program = "";

    @Parameters(
            index = "1..*",
            paramLabel = "ARGUMENT",
            description = "The program's arguments. A lone : begins another program of the job.")
    private List<String> arguments = new ArrayList<>();

    /** Returns this program and those that follow it in its arguments. */
    List<ProgramOptions> andFollowers(CommandLine parent) {
        int end = arguments.indexOf(SEPARATOR);
        if (end < 0) {
            return List.of(this);
        }
        ProgramOptions next = new ProgramOptions();
        new CommandLine(next)
                .setCommandName(parent.getCommandSpec().qualifiedName())
                .setExpandAtFiles(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setStopAtPositional(true)
                .parseArgs(arguments.subList(end + 1, arguments.size()).toArray(String[]::new));
        arguments = arguments.subList(0, end);
        return Stream.concat(Stream.of(this), next.andFollowers(parent).stream())
                .toList();
    }

    /** With both options, {@code --host} chooses among the hostfile's hosts. */
    List<Host> hosts(List<Host> otherwise) {
        List<Host> named = HostLists.ofOption(hostLists);
        if (hostfile == null) {
            return named.isEmpty() ? otherwise : named;
        }
        List<Host> listed = HostLists.ofFile(hostfile);
        return named.isEmpty()
                ? listed
                : named.stream()
                        .map(host -> listed.stream()
                                .filter(each -> each.name().equals(host.name()))
                                .findFirst()
                                .orElseThrow(() -> new LaunchException(
                                        LaunchException.USAGE, "--host " + host.name() + " is not in " + hostfile)))
                        .toList();
    }

    /** Returns some variables together with those of {@code -x}. */
    Map<String, String> variables(Map<String, String> others) {
        Map<String, String> all = new HashMap<>(others);
        for (String variable : variables) {
            String[] parts = variable.split("=", 2);
            String value = parts.length == 2 ? parts[1] : System.getenv(variable);
            if (parts[0].isEmpty()) {
                throw new LaunchException(LaunchException.USAGE, "-x " + variable + " names no variable");
            } else if (value == null) {
                System.err.println("weft: -x " + variable + " has no effect, since that variable is not set");
            } else {
                all.put(parts[0], value);
            }
        }
        return all;
    }

    Program program(Map<String, String> allVariables) {
        return new Program(
                MpiBinding.OPEN_MPI,
                Stream.concat(Stream.of(program), arguments.stream()).toList(),
                classPath == null || folder == null ? classPath : ClassPath.absolute(classPath),
                List.copyOf(jvmOptions),
                allVariables,
                Path.of("").toAbsolutePath().toString(),
                folder == null ? null : folder.toAbsolutePath().toString(),
                null);
    }
}
