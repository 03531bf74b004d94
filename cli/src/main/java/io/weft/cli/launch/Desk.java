package io.weft.cli.launch;

import io.weft.cli.program.LaunchException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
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
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * How a running job is found and asked. Its private folder holds a description, and a socket that answers each
 * connection with the ranks' stacks.
 */
public final class Desk {
    private static final String DESCRIPTION = "job";
    private static final String SOCKET = "stacks";
    private static final int ANSWER_SECONDS = 10;

    private Desk() {}

    /** A running job, with the process id of its launcher. */
    public record Entry(Path folder, long launcher, int ranks, int hosts, Instant start, String program) {
        public String stacks() throws IOException {
            try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(folder.resolve(SOCKET)))) {
                FutureTask<byte[]> answer = new FutureTask<>(Channels.newInputStream(channel)::readAllBytes);
                Thread.ofVirtual().start(answer);
                return new String(answer.get(ANSWER_SECONDS, TimeUnit.SECONDS), StandardCharsets.UTF_8);
            } catch (IOException | ExecutionException | TimeoutException | InterruptedException e) {
                throw new LaunchException(1, "the launcher of job " + launcher + " does not answer: " + e);
            }
        }
    }

    /** It works beside the ranks' start, and for as long as the launcher lives. */
    static void open(Site site, Plan plan, Supplier<String> stacks) {
        Thread.ofVirtual().start(() -> {
            try (ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
                synchronized (site) {
                    describe(plan, site.folder());
                    listener.bind(UnixDomainSocketAddress.of(site.folder().resolve(SOCKET)));
                }
                while (listener.isOpen()) {
                    answer(listener.accept(), stacks);
                }
            } catch (IOException e) {
                // The job has ended, or its folder is of no use. It needs no desk, and weft stack says why there is
                // none.
            }
        });
    }

    private static void answer(SocketChannel caller, Supplier<String> stacks) {
        try (caller) {
            Channels.newOutputStream(caller).write(stacks.get().getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            // The caller has gone.
        }
    }

    private static void describe(Plan plan, Path folder) throws IOException {
        Properties fields = new Properties();
        fields.putAll(Map.of(
                "launcher", Long.toString(ProcessHandle.current().pid()),
                "ranks", Integer.toString(plan.seats().size()),
                "hosts",
                        Long.toString(plan.seats().stream()
                                .map(Plan.Seat::host)
                                .distinct()
                                .count()),
                "start", Long.toString(System.currentTimeMillis()),
                "program",
                        plan.programs().stream()
                                .map(program -> String.join(" ", program.words()))
                                .collect(Collectors.joining(" : "))));
        Path draft = folder.resolve(DESCRIPTION + ".new");
        try (Writer out = Files.newBufferedWriter(draft)) {
            fields.store(out, null);
        }
        Files.move(draft, folder.resolve(DESCRIPTION));
    }

    /** Returns this user's jobs, the oldest first. */
    public static List<Entry> list() throws IOException {
        List<Entry> jobs = new ArrayList<>();
        try (DirectoryStream<Path> folders =
                Files.newDirectoryStream(Site.temporaryFolder(), Site.FOLDER_PREFIX + "*")) {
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
        Properties fields = new Properties();
        try (BufferedReader in = Files.newBufferedReader(folder.resolve(DESCRIPTION))) {
            if (!Files.getOwner(folder)
                    .getName()
                    .equals(ProcessHandle.current()
                            .info()
                            .user()
                            .orElse(Files.getOwner(folder).getName()))) {
                return Optional.empty();
            }
            fields.load(in);
            return Optional.of(new Entry(
                    folder,
                    Long.parseLong(fields.getProperty("launcher")),
                    Integer.parseInt(fields.getProperty("ranks")),
                    Integer.parseInt(fields.getProperty("hosts")),
                    Instant.ofEpochMilli(Long.parseLong(fields.getProperty("start"))),
                    fields.getProperty("program", "").replaceAll("\\p{Cntrl}", " ")));
        } catch (IOException | IllegalArgumentException e) {
            // It is an agent's folder, another user's, or that of a job that has just ended.
            return Optional.empty();
        }
    }
}
