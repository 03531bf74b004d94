package io.weft.cli;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.base.Version;
import io.weft.cli.program.LaunchException;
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
        scope = ScopeType.INHERIT,
        subcommands = {
            RunCommand.class,
            PsCommand.class,
            StackCommand.class,
            TraceCommand.class,
            MpjRunCommand.class,
            JavacCommand.class,
            ClassPathCommand.class,
            InfoCommand.class,
            PerfCommand.class,
            BenchCommand.class,
            AgentCommand.class
        })
public final class Weft {
    private Weft() {}

    public static void main(String[] arguments) {
        System.exit(execute(arguments));
    }

    static int execute(String... arguments) {
        CommandLine command = new CommandLine(new Weft())
                .setExpandAtFiles(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setOverwrittenOptionsAllowed(true)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((problem, _) -> explain(problem))
                .setExecutionExceptionHandler((problem, _, _) -> explain(problem));
        requireNonNull(command.getSubcommands().get("run")).setStopAtPositional(true);
        requireNonNull(command.getSubcommands().get("mpjrun")).setStopAtPositional(true);
        requireNonNull(command.getSubcommands().get("javac")).setUnmatchedOptionsArePositionalParams(true);
        return command.execute(arguments);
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
            return new String[] {"Weft " + Version.release() + " on Java " + Runtime.version()};
        }
    }
}
