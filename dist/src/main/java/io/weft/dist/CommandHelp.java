package io.weft.dist;

import static java.util.Objects.requireNonNull;

import io.weft.cli.Weft;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.codegen.docgen.manpage.ManPageGenerator;

/** Writes the sources of the man pages to one folder, and bash's completion scripts to another. */
public final class CommandHelp {
    /** The other names of {@code weft run}. */
    private static final List<String> LAUNCHERS = List.of("mpirun", "mpiexec", "oshrun");

    private CommandHelp() {}

    public static void main(String[] folders) throws IOException {
        Path pages = Files.createDirectories(Path.of(folders[0]));
        Path completions = Files.createDirectories(Path.of(folders[1]));
        write(Weft.commandLine(), pages, completions);
        Class<?> launcher = requireNonNull(Weft.commandLine().getSubcommands().get("run"))
                .getCommand()
                .getClass();
        for (String name : LAUNCHERS) {
            CommandLine run = new CommandLine(launcher).setCommandName(name);
            run.getCommandSpec().mixinStandardHelpOptions(true);
            write(run, pages, completions);
        }
    }

    private static void write(CommandLine command, Path pages, Path completions) throws IOException {
        if (ManPageGenerator.generateManPage(pages.toFile(), null, new boolean[0], true, command.getCommandSpec())
                != 0) {
            throw new IOException("cannot write the man page of " + command.getCommandName());
        }
        String name = command.getCommandName();
        Files.writeString(completions.resolve(name), AutoComplete.bash(name, command));
    }
}
