package io.weft.cli.launch;

import io.weft.cli.program.LaunchException;
import io.weft.mpi.Request;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The main loop of the daemon on a remote host. It runs a {@link NodeDaemon}, and forwards reports and requests to the
 * launcher. It exits when its standard input ends, and so never outlives the launcher.
 */
public final class DaemonProcess implements Supervisor {
    private final DaemonChannel channel = new DaemonChannel(System.in, new FileOutputStream(FileDescriptor.out));
    private final AtomicLong requests = new AtomicLong();
    private final Map<Long, CompletableFuture<DaemonChannel.Reply>> open = new ConcurrentHashMap<>();

    /** A cache, so that the daemon fetches each address once, however many ranks ask for it. */
    private final Map<Request, CompletableFuture<DaemonChannel.Reply>> addresses = new ConcurrentHashMap<>();

    private DaemonProcess() {}

    public static void run() throws IOException, InterruptedException {
        new DaemonProcess().serve();
    }

    private void serve() throws IOException, InterruptedException {
        channel.sendLine(DaemonChannel.version());
        if (!(channel.receive() instanceof DaemonChannel.Assignment(List<String> hosts, RemoteShell remoteShell))) {
            return;
        }
        // Ranks that the job has given up must not live on. The watchdog ends them.
        channel.keepAlive(remoteShell.silenceNanos(), () -> Runtime.getRuntime().halt(1));
        List<RemoteDaemon> remoteDaemons = RemoteDaemon.start(hosts.subList(1, hosts.size()), remoteShell, this);
        report(new Ready(hosts.getFirst(), Runtime.getRuntime().availableProcessors()));
        if (channel.receive() instanceof LaunchPlan plan) {
            remoteDaemons.forEach(daemon -> daemon.send(plan));
            try (NodeDaemon nodeDaemon = new NodeDaemon(plan.id(), this)) {
                Thread.ofPlatform().name("weft-start").daemon().start(() -> start(nodeDaemon, plan, hosts.getFirst()));
                while (channel.receive() instanceof DaemonChannel.Reply reply) {
                    open.getOrDefault(reply.number(), new CompletableFuture<>()).complete(reply);
                }
                remoteDaemons.forEach(RemoteDaemon::stop);
            }
        }
        remoteDaemons.forEach(RemoteDaemon::stop);
        for (RemoteDaemon daemon : remoteDaemons) {
            daemon.finish();
        }
    }

    private void start(NodeDaemon nodeDaemon, LaunchPlan plan, String host) {
        try {
            nodeDaemon.start(plan, host, false);
        } catch (LaunchException e) {
            report(new Failed(new Failure(e.status(), "on host " + host + ", " + e.getMessage())));
        } catch (IOException | RuntimeException e) {
            report(new Failed(new Failure(1, "cannot start the ranks of host " + host + ": " + e)));
        }
    }

    @Override
    public void report(Report report) {
        channel.send(report);
    }

    @Override
    public byte[] request(Request request) throws IOException, InterruptedException {
        try {
            DaemonChannel.Reply reply = (request instanceof AddressOf
                            ? addresses.computeIfAbsent(request, this::send)
                            : send(request))
                    .get();
            if (reply.refusal() != null) {
                throw new IOException(reply.refusal());
            }
            return reply.bytes();
        } catch (ExecutionException e) {
            throw new IOException(e);
        }
    }

    private CompletableFuture<DaemonChannel.Reply> send(Request request) {
        long number = requests.incrementAndGet();
        CompletableFuture<DaemonChannel.Reply> reply = new CompletableFuture<>();
        open.put(number, reply);
        channel.send(new DaemonChannel.NumberedRequest(number, request));
        return reply.whenComplete((_, _) -> open.remove(number));
    }
}
