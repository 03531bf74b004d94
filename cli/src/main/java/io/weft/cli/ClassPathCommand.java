package io.weft.cli;

import io.weft.cli.program.ClassPath;
import io.weft.cli.program.MpiBinding;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code weft classpath}. */
@Command(name = "classpath", description = "Prints the class path of Weft and the package mpi.")
final class ClassPathCommand implements Runnable {
    @Option(names = "--mpj", description = "Takes the package mpi of MPJ Express, and not that of Open MPI.")
    private boolean mpj;

    @Override
    public void run() {
        System.out.println(ClassPath.ofWeft(mpj ? MpiBinding.MPJ_EXPRESS : MpiBinding.OPEN_MPI));
    }
}
