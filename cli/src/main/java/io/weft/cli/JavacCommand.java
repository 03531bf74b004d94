package io.weft.cli;

import io.weft.cli.program.ClassPath;
import io.weft.cli.program.MpiBinding;
import io.weft.cli.program.SourceCompiler;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code weft javac}, also known as {@code mpijavac}. */
@Command(name = "javac", description = "Runs javac with Weft and the package mpi on its class path.")
final class JavacCommand implements Callable<Integer> {
    @Parameters(paramLabel = "ARGUMENT", arity = "1..*", description = "Options and files, as for javac.")
    private List<String> arguments = new ArrayList<>();

    @Option(names = "--mpj", description = "Takes the package mpi of MPJ Express, and not that of Open MPI.")
    private boolean mpj;

    @Override
    public Integer call() {
        return SourceCompiler.runJavac(ClassPath.addTo(
                mpj ? MpiBinding.MPJ_EXPRESS : MpiBinding.OPEN_MPI, arguments, arguments.size(), System.getenv()));
    }
}
