package io.weft.cli.program;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Which of the two packages that are named {@code mpi} a program gets. */
public enum MpiBinding {
    /** Open MPI's Java API. */
    OPEN_MPI("weft-ompi-java.jar"),
    /** The mpiJava 1.2 API of MPJ Express. */
    MPJ_EXPRESS("weft-mpijava.jar");

    private static final String IN_BOTH = "mpi/MPI.class";
    private static final String ONLY_IN_MPJ_EXPRESS = "mpi/User_function.class";

    final String jar;

    MpiBinding(String jar) {
        this.jar = jar;
    }

    /** Returns MPJ Express's API if the first package {@code mpi} on a program's own class path has it, and else this one. */
    MpiBinding orThatOn(String classPath, Path folder) {
        if (this == MPJ_EXPRESS) {
            return this;
        }
        // A class loader also follows the Class-Path of a jar's manifest.
        try (URLClassLoader loader = new URLClassLoader(urls(classPath, folder), null)) {
            URL first = loader.findResource(IN_BOTH);
            boolean isMpj = first != null
                    && first.toString()
                            .replace(IN_BOTH, ONLY_IN_MPJ_EXPRESS)
                            .equals(String.valueOf(loader.findResource(ONLY_IN_MPJ_EXPRESS)));
            return isMpj ? MPJ_EXPRESS : this;
        } catch (IOException e) {
            throw new LaunchException(1, "cannot read the class path " + classPath + ": " + e.getMessage());
        }
    }

    private static URL[] urls(String classPath, Path folder) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            for (String file : ClassPath.expanded(
                            new File(entry).isAbsolute() ? entry : folder + File.separator + entry)
                    .split(File.pathSeparator, -1)) {
                urls.add(new File(file).toURI().toURL());
            }
        }
        return urls.toArray(new URL[0]);
    }
}
