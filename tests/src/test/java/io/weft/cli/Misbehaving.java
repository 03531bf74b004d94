package io.weft.cli;

import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/** A job in which rank 1 does what the argument says, once all have printed their process id. The others wait. */
public final class Misbehaving {
    private Misbehaving() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            System.out.println(ProcessHandle.current().pid());
            if (args[0].equals("spawn")) {
                System.out.println(new ProcessBuilder("sleep", "120").start().pid());
            }
            world.barrier();
            if (world.rank() == 0 && args[0].equals("queued")) {
                Thread.sleep(Duration.ofMinutes(5));
            }
            if (world.rank() == 1) {
                misbehave(world, args[0]);
            }
            world.barrier();
        }
    }

    private static void misbehave(Communicator world, String how) throws InterruptedException {
        switch (how) {
            case "throw" -> {
                new Thread(() -> new Semaphore(0).acquireUninterruptibly()).start();
                throw new ArithmeticException("the matrix is singular");
            }
            case "queued" -> {
                for (int i = 0; i < 300; i++) {
                    world.sendAsync(new byte[100_000], 0, 0);
                }
                throw new ArithmeticException("the matrix is singular");
            }
            case "thread" ->
                Thread.ofPlatform().start(() -> {
                    throw new ArithmeticException("the matrix is singular");
                });
            case "exit" -> System.exit(3);
            case "forget" -> System.exit(0);
            case "abort" -> world.abort(256);
            case "die" -> {
                try {
                    new ProcessBuilder(
                                    "sh",
                                    "-c",
                                    "kill -KILL " + ProcessHandle.current().pid())
                            .start()
                            .waitFor();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
            default -> System.out.println("waiting");
        }
        Thread.sleep(Duration.ofMinutes(2));
    }
}
