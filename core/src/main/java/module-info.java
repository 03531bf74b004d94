/** Message passing for parallel programs. Start with {@link io.weft.mpi.Mpi}. */
@SuppressWarnings("module") // The bindings are built later.
module io.weft {
    requires static org.jspecify;
    requires java.management;
    requires jdk.net;
    requires static jdk.jfr;

    exports io.weft;
    exports io.weft.memory;
    exports io.weft.messaging;
    exports io.weft.mpi;
    exports io.weft.mpi.io;
    exports io.weft.mpi.window;
    exports io.weft.shmem;
    exports io.weft.internal.binding to
            io.weft.compat.ompi,
            io.weft.compat.mpijava;
    exports io.weft.internal.ucp to
            io.weft.compat.jucx;
}
