package io.weft.cli.launch;

import io.weft.internal.bootstrap.launcher.ControlMessage;
import io.weft.internal.bootstrap.launcher.ControlMessage.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The parent's handle on a daemon on another host. It starts the daemon, and forwards the reports and requests of that
 * daemon's subtree to a {@link Supervisor}.
 */
final class RemoteDaemon {
    private static final int KEPT_ERROR_LINES = 5;
    private static final Duration WAIT_FOR_ERRORS = Duration.ofMillis(500);

    /** A daemon takes this long at most to end its ranks, unless their output is still being read. */
    private static final Duration SHUTDOWN_LIMIT = Duration.ofSeconds(3);

    private final List<String> hosts;
    private final RemoteShell remoteShell;
    private final Supervisor supervisor;
    private final Process process;
    private final DaemonChannel channel;
    private final Deque<String> errors = new ArrayDeque<>();
    private final CompletableFuture<Boolean> replied = new CompletableFuture<>();
    private final Thread errorReader;
    private final Thread reader;
    private volatile boolean stopping;
    private volatile boolean forwarding;
    private volatile long lastMessageAt;

    private RemoteDaemon(List<String> hosts, RemoteShell remoteShell, Supervisor supervisor) throws IOException {
        this.hosts = List.copyOf(hosts);
        this.remoteShell = remoteShell;
        this.supervisor = supervisor;
        this.process = new ProcessBuilder(UserSignals.ignoredBy(remoteShell.command(hosts.getFirst()))).start();
        this.channel = new DaemonChannel(process.getInputStream(), process.getOutputStream());
        this.errorReader =
                Thread.ofPlatform().name("weft-daemon-errors").daemon().start(this::keepErrors);
        this.reader = Thread.ofPlatform().name("weft-daemon").daemon().start(this::serve);
        var _ = replied.completeOnTimeout(false, remoteShell.timeoutNanos(), TimeUnit.NANOSECONDS)
                .thenAccept(inTime -> {
                    if (!inTime) {
                        fail("has not answered within " + remoteShell.timeout());
                    }
                });
    }

    /** Starts daemons on some hosts: directly up to the fanout, and the others through those. */
    static List<RemoteDaemon> start(List<String> hosts, RemoteShell remoteShell, Supervisor supervisor) {
        List<RemoteDaemon> remoteDaemons = new ArrayList<>();
        int count = Math.min(hosts.size(), remoteShell.fanout());
        for (long i = 0; i < count; i++) {
            List<String> part = hosts.subList((int) (i * hosts.size() / count), (int) ((i + 1) * hosts.size() / count));
            try {
                remoteDaemons.add(new RemoteDaemon(part, remoteShell, supervisor));
            } catch (IOException e) {
                supervisor.fail(1, "cannot start on host " + part.getFirst() + ": " + e.getMessage());
            }
        }
        return remoteDaemons;
    }

    void send(ControlMessage plan) {
        channel.send(plan);
    }

    private void serve() {
        try {
            String version = channel.receiveLine();
            replied.complete(true);
            if (version == null) {
                errorReader.join(WAIT_FOR_ERRORS);
                fail("cannot be used");
            } else if (!version.equals(DaemonChannel.version())) {
                fail("has Weft " + version + ", and not " + DaemonChannel.version());
            } else {
                channel.send(remoteShell.assignTo(hosts));
                channel.keepAlive(remoteShell.silenceNanos(), this::dropAsSilent);
                relay();
                errorReader.join(WAIT_FOR_ERRORS);
                fail("was lost");
            }
        } catch (IOException | InterruptedException e) {
            fail("was lost: " + e.getMessage());
        }
    }

    private void relay() throws IOException {
        for (ControlMessage message = channel.receive(); message != null; message = channel.receive()) {
            forwarding = true;
            if (message.kind() == Kind.REQUEST) {
                int number = message.number();
                ControlMessage request = ControlMessage.decode(message.body());
                Thread.ofVirtual()
                        .start(() -> channel.send(new ControlMessage(
                                Kind.REPLY, number, reply(request).encode())));
            } else {
                supervisor.report(message);
            }
            lastMessageAt = System.nanoTime();
            forwarding = false;
        }
    }

    private ControlMessage reply(ControlMessage request) {
        try {
            return supervisor.request(request);
        } catch (InterruptedException e) {
            return ControlMessage.refusal(e);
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
            supervisor.report(ControlMessage.of(Kind.LOST, 0, hosts, what + said));
        }
    }

    private void dropAsSilent() {
        fail("was lost: it has been silent for longer than " + remoteShell.silence());
        stopping = true;
        process.toHandle().destroyForcibly();
    }

    /** Tells the daemon to end its ranks. */
    void stop() {
        stopping = true;
        lastMessageAt = System.nanoTime();
        channel.closeOutput();
        if (!replied.getNow(false)) {
            process.toHandle().destroy();
        }
    }

    /** Waits for the daemon's last output, but not for a host that has fallen silent. */
    void finish() throws InterruptedException {
        while (reader.isAlive() && (forwarding || System.nanoTime() - lastMessageAt < SHUTDOWN_LIMIT.toNanos())) {
            reader.join(Duration.ofMillis(100));
        }
        if (!process.waitFor(WAIT_FOR_ERRORS)) {
            process.toHandle().destroyForcibly();
        }
    }
}
