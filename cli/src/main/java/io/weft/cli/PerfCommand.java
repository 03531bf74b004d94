package io.weft.cli;

import io.weft.cli.perf.Client;
import io.weft.cli.perf.Report;
import io.weft.cli.perf.Server;
import io.weft.cli.perf.TestKind;
import io.weft.cli.perf.TestParameters;
import io.weft.cli.program.LaunchException;
import io.weft.internal.transport.socket.SocketAddresses;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code weft perf}, with the names and main flags of {@code ucx_perftest}. */
@Command(
        name = "perf",
        description = "Measures latency or bandwidth between two workers.",
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  weft perf                          a server for one client",
            "  weft perf localhost -t tag_lat     its client",
            "  weft perf -l -t tag_bw -s 65536    both, in one process"
        })
final class PerfCommand implements Runnable {
    private static final int HIGHEST_PORT = 65_535;

    @Parameters(
            arity = "0..1",
            paramLabel = "SERVER",
            description = "The server's host. Without it, this is the server.")
    private @Nullable String server;

    @Option(names = "-t", paramLabel = "TEST", description = "One of ${COMPLETION-CANDIDATES}.")
    private TestKind kind = TestKind.TAG_LAT;

    @Option(names = "-s", paramLabel = "BYTES", description = "The size of a message, up to 1 GiB. The default is 8.")
    private int size = Long.BYTES;

    @Option(names = "-n", paramLabel = "COUNT", description = "The iterations to time. The default is 1000000.")
    private long iterations = 1_000_000;

    @Option(
            names = "-w",
            paramLabel = "COUNT",
            description = "The iterations before those. The default is two seconds of them.")
    private @Nullable Long warmUp;

    @Option(
            names = "-O",
            paramLabel = "COUNT",
            description = "The operations under way in a bandwidth test. The default is 32.")
    private int window = 32;

    @Option(names = "-p", paramLabel = "PORT", description = "The server's port. The default is 13337.")
    private int port = 13_337;

    @Option(
            names = "--listen",
            paramLabel = "ADDRESS",
            description = "The server's own address. The default is loopback.")
    private InetAddress listen = InetAddress.getLoopbackAddress();

    @Option(names = "-l", description = "Runs the server too, as a thread.")
    private boolean loopback;

    @Option(
            names = {"-v", "--csv"},
            description = "Prints CSV.")
    private boolean csv;

    @Option(names = "-f", description = "Has no effect: only the final figures are ever printed.")
    boolean finalOnly;

    @Override
    public void run() {
        if (port < 0 || port > HIGHEST_PORT || iterations < 1 || (warmUp != null && warmUp < 0)) {
            throw LaunchException.usage("-p must be from 0 to 65535, -n at least 1, and -w not negative");
        }
        TestParameters parameters = new TestParameters(kind, size, window);
        if (server != null) {
            measure(parameters, new InetSocketAddress(server, port));
            return;
        }
        try (Server own = new Server(new InetSocketAddress(listen, loopback ? 0 : port))) {
            if (loopback) {
                CompletableFuture<Void> serving = CompletableFuture.runAsync(
                        own::serve, Thread.ofPlatform().daemon()::start);
                try {
                    measure(parameters, own.address());
                } finally {
                    own.stopWaiting();
                    serving.exceptionally(_ -> null).join();
                }
            } else {
                System.out.println("waiting for a client on " + SocketAddresses.text(own.address()));
                own.serve();
            }
        }
    }

    private void measure(TestParameters parameters, InetSocketAddress address) {
        Report report = Client.measure(parameters, address, warmUp, iterations);
        System.out.print(csv ? report.csv() : report.table());
    }
}
