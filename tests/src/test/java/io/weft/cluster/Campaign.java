package io.weft.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Runs jobs with a fault each on the login host of {@code testbeds/hosts}: {@code Campaign SEED JOBS}. */
public final class Campaign {
    private static final int RANKS = 4;
    private static final List<String> TRANSPORTS = List.of("shm,tcp", "tcp", "ud");

    /** Ranks 0 and 1 are here, and the others on node1. */
    private static final String TWO_HOSTS = "login:2,node1:2";

    private final Path folder = Path.of("/srv/testbed/campaign");

    private enum Fault {
        KILL,
        PAUSE,
        CUT
    }

    private record Trial(
            String transports,
            Fault fault,
            boolean tolerant,
            boolean spread,
            int victim,
            int delayMillis,
            int pauseMillis) {
        /** Any nine in a row have each fault on each transport, and the first three have each fault and each transport. */
        static Trial draw(int number, Random random) {
            Fault fault = List.of(Fault.values()).get(number % 3);
            return new Trial(
                    TRANSPORTS.get((number + number / 3) % 3),
                    fault,
                    random.nextInt(4) > 0,
                    random.nextBoolean() || fault == Fault.CUT,
                    fault == Fault.CUT ? RANKS - 1 : random.nextInt(RANKS),
                    random.nextInt(2500),
                    random.nextInt(3000));
        }
    }

    private Campaign() {}

    public static void main(String[] arguments) throws Exception {
        Random random = new Random(Long.parseLong(arguments[0]));
        int jobs = Integer.parseInt(arguments[1]);
        int failures = 0;
        for (int number = 0; number < jobs; number++) {
            Trial trial = Trial.draw(number, random);
            try {
                new Campaign().run(trial);
            } catch (AssertionError e) {
                failures++;
                System.out.println("job " + number + ", " + trial + ": " + e.getMessage());
            }
        }
        System.out.println(jobs + " jobs, " + failures + " failures");
        System.exit(failures == 0 ? 0 : 1);
    }

    private void run(Trial trial) throws Exception {
        shell("rm -rf " + folder + " && mkdir " + folder);
        Command command = Command.of(
                        "bin/mpirun",
                        "--timeout",
                        "60",
                        "--with-ft",
                        trial.tolerant ? "ulfm" : "no",
                        "--host",
                        trial.spread ? TWO_HOSTS : "login:4",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Survivor.class.getName(),
                        "finish")
                .in(folder)
                .with("TMPDIR", folder.toString())
                .with("UCX_TLS", trial.transports)
                .with("UCX_NET_DEVICES", "eth0")
                .with("WEFT_HOST_TIMEOUT", trial.fault == Fault.CUT ? "2s" : "30s");
        try (Command.Running job = command.start()) {
            ProcessHandle victim = awaitRank(trial.victim, job);
            Thread.sleep(trial.delayMillis);
            strike(trial, victim);
            Files.createFile(folder.resolve("finish"));
            Outcome outcome = job.finish();
            awaitNoRanks();
            classifyLoss(trial, outcome);
        } finally {
            shell("ip link set to-node1 up");
        }
        assertThat(shell("ls " + folder + (trial.spread ? "; ssh node1 find /run/tmp /dev/shm -mindepth 1" : "")))
                .as("what is left")
                .isEqualTo("finish\n");
    }

    private static void strike(Trial trial, ProcessHandle victim) throws InterruptedException {
        switch (trial.fault) {
            case KILL -> {
                victim.destroyForcibly();
                while (victim.isAlive()) {
                    Thread.sleep(5);
                }
            }
            case PAUSE ->
                shell("kill -STOP %d; sleep %de-3; kill -CONT %1$d".formatted(victim.pid(), trial.pauseMillis));
            case CUT -> shell("ip link set to-node1 down");
        }
    }

    private static void classifyLoss(Trial trial, Outcome outcome) {
        assertThat(outcome.errors()).doesNotContain("AssertionError", "AssertionFailedError", "deadlock");
        if (trial.fault == Fault.PAUSE || trial.tolerant) {
            List<Integer> left = IntStream.range(0, RANKS)
                    .filter(rank -> switch (trial.fault) {
                        case KILL -> rank != trial.victim;
                        case PAUSE -> true;
                        case CUT -> rank < 2;
                    })
                    .boxed()
                    .toList();
            assertThat(outcome.succeeded()).isEqualTo((left + "\n").repeat(left.size()));
            assertThat(outcome.errors().lines())
                    .hasSize(RANKS - left.size())
                    .allMatch(line -> line.endsWith("the job goes on"));
        } else if (trial.fault == Fault.KILL) {
            assertThat(outcome.failedWith(137))
                    .containsPattern("rank " + trial.victim + "( on node1)? was killed by SIGKILL");
        } else {
            assertThat(outcome.failedWith(1)).containsPattern("host node1 was lost|the network is partitioned");
        }
    }

    private static ProcessHandle awaitRank(int rank, Command.Running job) throws InterruptedException {
        while (job.handle().isAlive()) {
            Optional<ProcessHandle> found = ProcessHandle.allProcesses()
                    .filter(process -> isRank(process, rank + "\0"))
                    .findAny();
            if (found.isPresent()) {
                return found.get();
            }
            Thread.sleep(20);
        }
        throw new AssertionError("the job has not started: " + job.finish());
    }

    /** The ranks of a host that is cut off end with its agent, whose link must stay down until then. */
    private static void awaitNoRanks() throws InterruptedException {
        BooleanSupplier any = () -> ProcessHandle.allProcesses()
                .anyMatch(process -> isRank(process, "")
                        || process.info().commandLine().orElse("").endsWith("Weft agent"));
        for (int tries = 0; tries < 200 && any.getAsBoolean(); tries++) {
            Thread.sleep(50);
        }
        assertThat(any.getAsBoolean()).as("a process is left").isFalse();
    }

    /** The test bed has a process namespace of its own, so every rank in it is of the campaign. */
    private static boolean isRank(ProcessHandle process, String number) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/environ"), StandardCharsets.ISO_8859_1)
                    .contains("WEFT_JOB_RANK=" + number);
        } catch (IOException ended) {
            return false;
        }
    }

    private static String shell(String script) {
        return Command.of("/bin/sh", "-c", script).run().succeeded();
    }
}
