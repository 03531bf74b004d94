package io.weft.suite;

import io.weft.mpi.Mpi;
import io.weft.shmem.Shmem;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Runs tests of the suite, given as {@code CLASS#METHOD}, in a job of processes. */
public final class SuiteMain {
    private SuiteMain() {}

    public static void main(String[] names) throws Exception {
        try (Mpi mpi = Mpi.init()) {
            for (String name : names) {
                String[] parts = name.split("#", 2);
                Class<?> type = Class.forName(parts[0]);
                Method test = Arrays.stream(type.getDeclaredMethods())
                        .filter(method -> method.getName().equals(parts[1]))
                        .findFirst()
                        .orElseThrow();
                AutoCloseable argument = test.getParameterTypes()[0] == Shmem.class
                        ? Shmem.init(mpi.world())
                        : mpi.world().duplicate();
                test.invoke(type.getDeclaredConstructor().newInstance(), argument);
                argument.close();
                mpi.world().barrier();
                if (mpi.world().rank() == 0) {
                    System.out.println("passed " + name);
                }
            }
        }
    }
}
