package io.weft.cli.launch;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** An agent on another host, with the hosts that it starts in turn. What they report is passed to a supervisor. */
final class Branch {
    private static final int KEPT_ERROR_LINES = 5;
    private static final Duration LAST_WORDS = Duration.ofMillis(500);

    /** An agent takes this long at most to end its ranks, unless their output is still being read. */
    private static final Duration ENDING = Duration.ofSeconds(3);

    private final List<String> hosts;
    private final Remote remote;
    private final Supervisor supervisor;
    private final Process process;
    private final Pipe pipe;
    private final Deque<String> errors = new ArrayDeque<>();
    private final CompletableFuture<Boolean> answered = new CompletableFuture<>();
    private final Thread errorReader;
    private final Thread reader;
    private volatile boolean stopping;
    private volatile boolean passingOn;
    private volatile long heardAt;

    private Branch(List<String> hosts, Remote remote, Supervisor supervisor) throws IOException {
        this.hosts = List.copyOf(hosts);
        this.remote = remote;
        this.supervisor = supervisor;
        this.process = new ProcessBuilder(remote.command(hosts.getFirst())).start();
        this.pipe = new Pipe(process.getInputStream(), process.getOutputStream());
        this.errorReader =
                Thread.ofPlatform().name("weft-agent-errors").daemon().start(this::keepErrors);
        this.reader = Thread.ofPlatform().name("weft-agent").daemon().start(this::serve);
        var _ = answered.completeOnTimeout(false, remote.timeoutNanos(), TimeUnit.NANOSECONDS)
                .thenAccept(inTime -> {
                    if (!inTime) {
                        fail("has not answered within " + remote.timeout());
                    }
                });
    }

    /** Starts agents on some hosts: directly up to the fanout, and the others through those. */
    static List<Branch> start(List<String> hosts, Remote remote, Supervisor supervisor) {
        List<Branch> branches = new ArrayList<>();
        int count = Math.min(hosts.size(), remote.fanout());
        for (long i = 0; i < count; i++) {
            List<String> part = hosts.subList((int) (i * hosts.size() / count), (int) ((i + 1) * hosts.size() / count));
            try {
                branches.add(new Branch(part, remote, supervisor));
            } catch (IOException e) {
                supervisor.tell(new Supervisor.Failed(
                        new Failure(1, "cannot start on host " + part.getFirst() + ": " + e.getMessage())));
            }
        }
        return branches;
    }

    void send(Plan plan) {
        pipe.send(plan);
    }

    private void serve() {
        try {
            String version = pipe.receiveLine();
            answered.complete(true);
            if (version == null) {
                errorReader.join(LAST_WORDS);
                fail("cannot be used");
            } else if (!version.equals(Pipe.version())) {
                fail("has Weft " + version + ", and not " + Pipe.version());
            } else {
                pipe.send(new Pipe.Assignment(hosts, remote));
                pipe.keepAlive(remote.silenceNanos(), this::cutOff);
                relay();
                errorReader.join(LAST_WORDS);
                fail("was lost");
            }
        } catch (IOException | InterruptedException e) {
            fail("was lost: " + e.getMessage());
        }
    }

    private void relay() throws IOException {
        for (Object message = pipe.receive(); message != null; message = pipe.receive()) {
            passingOn = true;
            if (message instanceof Pipe.Asked asked) {
                Thread.ofVirtual().start(() -> pipe.send(answer(asked)));
            } else {
                supervisor.tell((Supervisor.Report) message);
            }
            heardAt = System.nanoTime();
            passingOn = false;
        }
    }

    private Pipe.Answer answer(Pipe.Asked asked) {
        try {
            return new Pipe.Answer(asked.number(), supervisor.ask(asked.question()), null);
        } catch (IOException | InterruptedException e) {
            return new Pipe.Answer(asked.number(), new byte[0], String.valueOf(e.getMessage()));
        }
    }

    private void keepErrors() {
        try {
            process.errorReader().lines().filter(line -> !line.isBlank()).forEach(line -> {
                synchronized (errors) {
                    errors.add(line.strip());
                    if (errors.size() > KEPT_ERROR_LINES) {
                        errors.remove();
                    }
                }
            });
        } catch (UncheckedIOException e) {
            // The stream is closed as the process is ended.
        }
    }

    private void fail(String what) {
        String said;
        synchronized (errors) {
            said = errors.isEmpty() ? "" : ": " + String.join(" ", errors);
        }
        if (!stopping) {
            supervisor.tell(new Supervisor.Lost(hosts, what + said));
        }
    }

    private void cutOff() {
        fail("was lost: it has been silent for longer than " + remote.silence());
        stopping = true;
        process.toHandle().destroyForcibly();
    }

    /** Has the agent end its ranks. */
    void stop() {
        stopping = true;
        heardAt = System.nanoTime();
        pipe.closeOutput();
        if (!answered.getNow(false)) {
            process.toHandle().destroy();
        }
    }

    /** Waits for the agent's last output, but not for a host that has fallen silent. */
    void finish() throws InterruptedException {
        while (reader.isAlive() && (passingOn || System.nanoTime() - heardAt < ENDING.toNanos())) {
            reader.join(Duration.ofMillis(100));
        }
        if (!process.waitFor(LAST_WORDS)) {
            process.toHandle().destroyForcibly();
        }
    }
}
