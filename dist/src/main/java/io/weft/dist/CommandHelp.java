package io.weft.dist;

import static java.util.Objects.requireNonNull;

import io.weft.cli.Weft;
import io.weft.cli.run.RunHelp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.codegen.docgen.manpage.ManPageGenerator;

/** Writes the sources of the man pages to one folder, and bash's completion scripts to another. */
public final class CommandHelp {
    /** The scripts that are a command of {@code weft} by another name. */
    private static final Map<String, String> ALIASES =
            Map.of("mpirun", "run", "mpiexec", "run", "oshrun", "run", "mpjrun", "mpjrun", "mpijavac", "javac");

    private CommandHelp() {}

    public static void main(String[] folders) throws IOException {
        Path pages = Files.createDirectories(Path.of(folders[0]));
        Path completions = Files.createDirectories(Path.of(folders[1]));
        write(Weft.commandLine(), pages, completions);
        for (Map.Entry<String, String> alias : ALIASES.entrySet()) {
            write(aliasOf(alias.getValue(), alias.getKey()), pages, completions);
        }
    }

    private static CommandLine aliasOf(String original, String name) {
        if (original.equals("run")) {
            return new CommandLine(RunHelp.spec(name));
        }
        Object options = requireNonNull(Weft.commandLine().getSubcommands().get(original))
                .getCommand();
        CommandLine command = new CommandLine(options.getClass()).setCommandName(name);
        command.getCommandSpec().mixinStandardHelpOptions(true);
        return command;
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
