package io.weft.cli;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.cli.launch.Failure;
import io.weft.cli.program.LaunchException;
import io.weft.cli.program.MpiBinding;
import io.weft.cli.run.RunCommand;
import io.weft.cli.run.RunHelp;
import io.weft.internal.util.DaemonThread;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of {@code bin/weft}. */
@Command(
        name = "weft",
        description = "Runs parallel Java programs.",
        mixinStandardHelpOptions = true,
        versionProvider = Weft.Release.class,
        scope = ScopeType.INHERIT)
public final class Weft {

    private Weft() {}

    public static void main(String[] arguments) {
        int status = execute(arguments);
        System.exit(status != 0 ? status : statusOfOutput());
    }

    /** A PrintStream throws nothing when a write fails. */
    private static int statusOfOutput() {
        if (!System.out.checkError()) {
            return System.err.checkError() ? 1 : 0;
        }
        Failure failure =
                Failure.ofOutput(new FileOutputStream(FileDescriptor.out).getChannel(), "the standard output");
        if (!failure.message().isEmpty()) {
            System.err.println("weft: " + failure.message());
        }
        return failure.status();
    }

    /** Returns all the commands with their options. */
    public static CommandLine commandLine() {
        CommandLine command = new CommandLine(new Weft()).addSubcommand("run", new CommandLine(RunHelp.spec("run")));
        List.of(
                        PsCommand.class,
                        StackCommand.class,
                        TraceCommand.class,
                        MpjRunCommand.class,
                        JavacCommand.class,
                        ClassPathCommand.class,
                        InfoCommand.class,
                        PerfCommand.class,
                        BenchCommand.class,
                        SpawnCommand.class,
                        DaemonCommand.class)
                .forEach(command::addSubcommand);
        command.setExpandAtFiles(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setOverwrittenOptionsAllowed(true)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((problem, _) -> explain(problem))
                .setExecutionExceptionHandler((problem, _, _) -> explain(problem));
        command.getSubcommands()
                .forEach((name, each) -> each.setStopAtPositional(name.endsWith("run"))
                        .setUnmatchedOptionsArePositionalParams(name.equals("javac")));
        return command;
    }

    static int execute(String... arguments) {
        if (arguments.length == 0 || !arguments[0].equals("run")) {
            return commandLine().execute(arguments);
        }
        DaemonThread.start("preloading", Weft::findProcessLogger);
        try {
            return RunCommand.run(MpiBinding.OPEN_MPI, List.of(arguments).subList(1, arguments.length));
        } catch (IOException | InterruptedException | RuntimeException e) {
            return explain(e);
        }
    }

    /** The JDK searches all jars for this when it starts its first process. Another core can do that while the options are read. */
    private static void findProcessLogger() {
        boolean _ = System.getLogger(ProcessBuilder.class.getName()).isLoggable(System.Logger.Level.DEBUG);
    }

    private static int explain(Exception problem) {
        if (problem instanceof ParameterException usage) {
            CommandLine command = usage.getCommandLine();
            System.err.println("weft: " + usage.getMessage());
            UnmatchedArgumentException.printSuggestions(usage, System.err);
            System.err.println("Try '" + command.getCommandSpec().qualifiedName() + " --help'.");
            return LaunchException.USAGE;
        }
        if (problem instanceof LaunchException || problem instanceof WeftException) {
            System.err.println("weft: " + problem.getMessage());
            return statusOf(problem);
        }
        problem.printStackTrace(System.err);
        return 1;
    }

    private static int statusOf(Exception problem) {
        if (problem instanceof WeftException weft) {
            return Set.of(ErrorClass.SETTING, ErrorClass.ARGUMENT).contains(weft.errorClass())
                    ? LaunchException.USAGE
                    : 1;
        }
        return ((LaunchException) problem).status();
    }

    static final class Release implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {RunHelp.version()};
        }
    }
}
