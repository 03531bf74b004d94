package io.weft.cli.launch;

import io.weft.cli.program.LaunchException;
import io.weft.internal.bootstrap.launcher.Packer;
import io.weft.internal.bootstrap.launcher.Unpacker;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Lets {@code weft ps} find a running job, and {@code weft stack} query it. The job's private folder holds a
 * description, and a Unix socket that answers each connection with the ranks' stacks.
 */
public final class ControlSocket {
    private static final String DESCRIPTION = "job";
    private static final String SOCKET = "stacks";
    private static final int ANSWER_SECONDS = 10;

    private ControlSocket() {}

    /** A running job, with the process id of its launcher. */
    public record Entry(Path folder, long launcher, int ranks, int hosts, Instant start, String program) {
        public String stacks() throws IOException {
            try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(folder.resolve(SOCKET)))) {
                FutureTask<byte[]> reply = new FutureTask<>(Channels.newInputStream(channel)::readAllBytes);
                Thread.ofVirtual().start(reply);
                return new String(reply.get(ANSWER_SECONDS, TimeUnit.SECONDS), StandardCharsets.UTF_8);
            } catch (IOException | ExecutionException | TimeoutException | InterruptedException e) {
                throw new LaunchException(1, "the launcher of job " + launcher + " does not answer: " + e);
            }
        }
    }

    /** Opens the socket in the background, and serves it until the returned thread is interrupted. */
    static Thread open(NodeDaemon nodeDaemon, LaunchPlan plan, Supplier<String> stacks) {
        return Thread.ofPlatform().name("weft-control").daemon().start(() -> {
            try (ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
                synchronized (nodeDaemon) {
                    describe(plan, nodeDaemon.folder());
                    listener.bind(UnixDomainSocketAddress.of(nodeDaemon.folder().resolve(SOCKET)));
                }
                while (listener.isOpen()) {
                    reply(listener.accept(), stacks);
                }
            } catch (IOException e) {
                // The job has ended, or its folder is unusable. It runs without the socket.
            }
        });
    }

    private static void reply(SocketChannel caller, Supplier<String> stacks) {
        try (caller) {
            Channels.newOutputStream(caller).write(stacks.get().getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            // The caller has gone.
        }
    }

    private static void describe(LaunchPlan plan, Path folder) throws IOException {
        Path draft = folder.resolve(DESCRIPTION + ".new");
        Packer fields = new Packer()
                .add(ProcessHandle.current().pid(), plan.placements().size());
        fields.add((int) plan.placements().stream()
                .map(LaunchPlan.RankPlacement::host)
                .distinct()
                .count());
        fields.add(System.currentTimeMillis());
        fields.add(plan.programs().stream()
                .map(program -> String.join(" ", program.words()))
                .collect(Collectors.joining(" : ")));
        Files.write(draft, fields.toBytes());
        Files.move(draft, folder.resolve(DESCRIPTION));
    }

    /** Returns this user's jobs, the oldest first. */
    public static List<Entry> list() throws IOException {
        List<Entry> jobs = new ArrayList<>();
        try (DirectoryStream<Path> folders =
                Files.newDirectoryStream(NodeDaemon.temporaryFolder(), NodeDaemon.FOLDER_PREFIX + "*")) {
            for (Path folder : folders) {
                read(folder)
                        .filter(job -> ProcessHandle.of(job.launcher).isPresent())
                        .ifPresent(jobs::add);
            }
        }
        jobs.sort(Comparator.comparing(Entry::start));
        return jobs;
    }

    private static Optional<Entry> read(Path folder) {
        try {
            if (!Files.getOwner(folder)
                    .getName()
                    .equals(ProcessHandle.current()
                            .info()
                            .user()
                            .orElse(Files.getOwner(folder).getName()))) {
                return Optional.empty();
            }
            Unpacker fields = new Unpacker(Files.readAllBytes(folder.resolve(DESCRIPTION)));
            return Optional.of(new Entry(
                    folder,
                    fields.readLong(),
                    fields.readInt(),
                    fields.readInt(),
                    Instant.ofEpochMilli(fields.readLong()),
                    fields.readString().replaceAll("\\p{Cntrl}", " ")));
        } catch (IOException | IllegalArgumentException e) {
            // It is a daemon's folder, another user's, or that of a job that has just ended.
            return Optional.empty();
        }
    }
}
