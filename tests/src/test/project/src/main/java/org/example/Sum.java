package org.example;

import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import java.util.Objects;

/** Runs as many threads as its argument says, or without one as a rank of a job. */
public class Sum {
    public static void main(String[] arguments) {
        if (arguments.length > 0) {
            Mpi.run(Integer.parseInt(arguments[0]), Sum::add);
            return;
        }
        try (Mpi mpi = Mpi.init()) {
            add(mpi.world());
        }
    }

    private static void add(Communicator world) {
        int sum = world.allReduce(world.rank(), Op.SUM);
        if (world.rank() == 0) {
            String home = Objects.requireNonNullElse(Mpi.class.getModule().getName(), "the class path");
            System.out.println(world.size() + " ranks add up to " + sum + " in " + home);
        }
    }
}
