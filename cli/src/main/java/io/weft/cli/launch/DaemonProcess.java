package io.weft.cli.launch;

import io.weft.cli.hosts.LinuxTopology;
import io.weft.cli.program.LaunchException;
import io.weft.internal.bootstrap.launcher.ControlMessage;
import io.weft.internal.bootstrap.launcher.ControlMessage.Kind;
import io.weft.internal.bootstrap.launcher.Unpacker;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The main loop of the daemon on a remote host. It runs a {@link NodeDaemon}, and forwards reports and requests to the
 * launcher. It exits when its standard input ends, and so never outlives the launcher.
 */
public final class DaemonProcess implements Supervisor {
    private final DaemonChannel channel = new DaemonChannel(System.in, new FileOutputStream(FileDescriptor.out));
    private final AtomicInteger requests = new AtomicInteger();
    private final Map<Integer, CompletableFuture<ControlMessage>> open = new ConcurrentHashMap<>();

    /** A cache, so that the daemon fetches each address once, however many ranks ask for it. */
    private final Map<Integer, CompletableFuture<ControlMessage>> addresses = new ConcurrentHashMap<>();

    private DaemonProcess() {}

    public static void run() throws IOException, InterruptedException {
        new DaemonProcess().serve();
    }

    private void serve() throws IOException, InterruptedException {
        channel.sendLine(DaemonChannel.version());
        ControlMessage assignment = receive(Kind.ASSIGN);
        if (assignment == null) {
            return;
        }
        Unpacker fields = assignment.fields();
        List<String> hosts = fields.readStrings();
        RemoteShell remoteShell = RemoteShell.read(fields);
        if (hosts.isEmpty()) {
            throw new ProtocolException("the daemon was assigned no host");
        }
        // Ranks that the job has given up must not live on. The watchdog ends them.
        channel.keepAlive(remoteShell.silenceNanos(), () -> Runtime.getRuntime().halt(1));
        List<RemoteDaemon> remoteDaemons = RemoteDaemon.start(hosts.subList(1, hosts.size()), remoteShell, this);
        report(ControlMessage.of(
                Kind.READY, 0, hosts.getFirst(), LinuxTopology.ofThisHost().encode()));
        // A scheduler may signal the daemon too. The ranks get the signal once, through the launcher.
        UserSignals.handle(_ -> {});
        ControlMessage encodedPlan = receive(Kind.PLAN);
        if (encodedPlan != null) {
            LaunchPlan plan = PlanCodec.decode(encodedPlan.fields());
            remoteDaemons.forEach(daemon -> daemon.send(encodedPlan));
            try (NodeDaemon nodeDaemon = new NodeDaemon(plan.id(), this)) {
                Thread.ofPlatform().name("weft-start").daemon().start(() -> start(nodeDaemon, plan, hosts.getFirst()));
                for (ControlMessage message = channel.receive(); message != null; message = channel.receive()) {
                    handle(message, nodeDaemon, remoteDaemons);
                }
                remoteDaemons.forEach(RemoteDaemon::stop);
            }
        }
        remoteDaemons.forEach(RemoteDaemon::stop);
        for (RemoteDaemon daemon : remoteDaemons) {
            daemon.finish();
        }
    }

    private void handle(ControlMessage message, NodeDaemon nodeDaemon, List<RemoteDaemon> remoteDaemons)
            throws IOException {
        if (message.kind() == Kind.REPLY) {
            open.getOrDefault(message.number(), new CompletableFuture<>())
                    .complete(ControlMessage.decode(message.body()));
        } else if (message.kind() == Kind.SIGNAL
                && UserSignals.NAMES.contains(message.fields().readString())) {
            nodeDaemon.signal(message.fields().readString());
            remoteDaemons.forEach(daemon -> daemon.send(message));
        } else {
            throw new ProtocolException("the daemon got " + message.kind() + " while its ranks ran");
        }
    }

    /** Returns null at the end of the input. */
    private @Nullable ControlMessage receive(Kind expected) throws IOException {
        ControlMessage message = channel.receive();
        if (message != null && message.kind() != expected) {
            throw new ProtocolException("the daemon got " + message.kind() + " instead of " + expected);
        }
        return message;
    }

    private void start(NodeDaemon nodeDaemon, LaunchPlan plan, String host) {
        try {
            nodeDaemon.start(plan, host, false);
        } catch (LaunchException e) {
            fail(e.status(), "on host " + host + ", " + e.getMessage());
        } catch (IOException | RuntimeException e) {
            fail(1, "cannot start the ranks of host " + host + ": " + e);
        }
    }

    @Override
    public void report(ControlMessage report) {
        channel.send(report);
    }

    @Override
    public ControlMessage request(ControlMessage request) {
        try {
            return request.kind() == Kind.LOOKUP
                    ? addresses
                            .computeIfAbsent(request.fields().readInt(), _ -> send(request))
                            .join()
                    : send(request).join();
        } catch (IOException e) {
            return ControlMessage.refusal(e);
        }
    }

    private CompletableFuture<ControlMessage> send(ControlMessage request) {
        int number = requests.incrementAndGet();
        CompletableFuture<ControlMessage> reply = new CompletableFuture<>();
        open.put(number, reply);
        channel.send(new ControlMessage(Kind.REQUEST, number, request.encode()));
        return reply.whenComplete((_, _) -> open.remove(number));
    }
}
