package io.weft.cli.program;

/** Which of the two packages that are named {@code mpi} a program gets. */
public enum MpiBinding {
    /** Open MPI's Java API. */
    OPEN_MPI("weft-ompi-java.jar"),
    /** The mpiJava 1.2 API of MPJ Express. */
    MPJ_EXPRESS("weft-mpijava.jar");

    final String jar;

    MpiBinding(String jar) {
        this.jar = jar;
    }
}
