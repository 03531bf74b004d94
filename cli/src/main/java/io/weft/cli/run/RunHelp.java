package io.weft.cli.run;

import io.weft.internal.util.Version;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Describes {@code weft run} to picocli, which writes its help, its man page and its completion. */
public final class RunHelp {
    private RunHelp() {}

    public static String version() {
        return "Weft " + Version.release() + " on Java " + Runtime.version();
    }

    static void print(boolean options) {
        System.out.print(options ? new CommandLine(spec("weft run")).getUsageMessage() : version() + "\n");
    }

    public static CommandSpec spec(String name) {
        CommandSpec spec = CommandSpec.create().name(name);
        spec.usageMessage()
                .description("Starts the ranks of a job, here or on other hosts, and waits for them.")
                .abbreviateSynopsis(true)
                .sortOptions(false)
                .footerHeading("%nExamples:%n")
                .footer(
                        "  weft run -np 4 Heat.java",
                        "  weft run -np 4 solver.jar input.dat",
                        "  weft run -np 4 -cp classes com.example.Main",
                        "  weft run -np 4 -x UCX_TLS=tcp java -Xmx2g -cp . Main",
                        "  weft run --hostfile hosts --map-by node solver.jar",
                        "  weft run -np 1 Master.java : -np 7 Worker.java");
        for (OptionTable.Row row : OptionTable.rows()) {
            boolean rewritten = row.treatment() == OptionTable.Treatment.REWRITTEN;
            if (rewritten || row.treatment() == OptionTable.Treatment.ACTED_ON) {
                String help = rewritten ? "Is " + row.text().replace("$1", row.parameters()) + "." : row.text();
                spec.addOption(OptionSpec.builder(row.names().split(" ", -1))
                        .type(row.arity() == 0 ? boolean.class : String.class)
                        .paramLabel(row.parameters())
                        .description(help.replace("%", "%%"))
                        .build());
            }
        }
        return spec.addPositional(PositionalParamSpec.builder()
                        .index("0")
                        .paramLabel("PROGRAM")
                        .description("A .java file, a jar, a main class (with -cp), or any command.")
                        .build())
                .addPositional(PositionalParamSpec.builder()
                        .index("1..*")
                        .type(String[].class)
                        .paramLabel("ARGUMENT")
                        .description("The program's arguments. A lone : begins another program of the job.")
                        .build());
    }
}
