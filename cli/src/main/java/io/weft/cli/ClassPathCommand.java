package io.weft.cli;

import io.weft.cli.program.ClassPath;
import picocli.CommandLine.Command;

/** {@code weft classpath}. */
@Command(name = "classpath", description = "Prints the class path of Weft and the package mpi.")
final class ClassPathCommand implements Runnable {
    @Override
    public void run() {
        System.out.println(ClassPath.ofWeft());
    }
}
