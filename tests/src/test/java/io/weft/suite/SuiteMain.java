package io.weft.suite;

import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;

/** Runs tests of the suite, given as {@code CLASS#METHOD}, in a job of processes. */
public final class SuiteMain {
    private SuiteMain() {}

    public static void main(String[] names) throws ReflectiveOperationException {
        try (Mpi mpi = Mpi.init()) {
            for (String name : names) {
                String[] parts = name.split("#", 2);
                Class<?> type = Class.forName(parts[0]);
                try (Communicator world = mpi.world().duplicate()) {
                    type.getDeclaredMethod(parts[1], Communicator.class)
                            .invoke(type.getDeclaredConstructor().newInstance(), world);
                }
                mpi.world().barrier();
                if (mpi.world().rank() == 0) {
                    System.out.println("passed " + name);
                }
            }
        }
    }
}
