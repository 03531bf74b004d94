package io.weft.cli.launch;

import io.weft.cli.program.LaunchException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;

/** The launcher's stand-in on another host. It lives until its standard input ends, and so no longer than the launcher. */
public final class Agent implements Supervisor {
    private final Pipe pipe = new Pipe(System.in, new FileOutputStream(FileDescriptor.out));
    private final AtomicLong questions = new AtomicLong();
    private final Map<Long, CompletableFuture<Pipe.Answer>> open = new ConcurrentHashMap<>();

    /** So each address comes down each branch once, however many ranks ask for it. */
    private final Map<Question, CompletableFuture<Pipe.Answer>> addresses = new ConcurrentHashMap<>();

    private Agent() {}

    public static void run() throws IOException, InterruptedException {
        new Agent().serve();
    }

    private void serve() throws IOException, InterruptedException {
        pipe.sendLine(Pipe.version());
        if (!(pipe.receive() instanceof Pipe.Assignment(List<String> hosts, Remote remote))) {
            return;
        }
        // Ranks that the job has given up must not live on. The watchdog ends them.
        pipe.keepAlive(remote.silenceNanos(), () -> Runtime.getRuntime().halt(1));
        List<Branch> branches = Branch.start(hosts.subList(1, hosts.size()), remote, this);
        tell(new Ready(hosts.getFirst(), Runtime.getRuntime().availableProcessors()));
        if (pipe.receive() instanceof Plan plan) {
            branches.forEach(branch -> branch.send(plan));
            try (Site site = new Site(plan.id(), this)) {
                Thread.ofPlatform().name("weft-start").daemon().start(() -> start(site, plan, hosts.getFirst()));
                while (pipe.receive() instanceof Pipe.Answer answer) {
                    open.getOrDefault(answer.number(), new CompletableFuture<>())
                            .complete(answer);
                }
                branches.forEach(Branch::stop);
            }
        }
        branches.forEach(Branch::stop);
        for (Branch branch : branches) {
            branch.finish();
        }
    }

    private void start(Site site, Plan plan, String host) {
        try {
            site.start(plan, host, false);
        } catch (LaunchException e) {
            tell(new Failed(new Failure(e.status(), "on host " + host + ", " + e.getMessage())));
        } catch (IOException | RuntimeException e) {
            tell(new Failed(new Failure(1, "cannot start the ranks of host " + host + ": " + e)));
        }
    }

    @Override
    public void tell(Report report) {
        pipe.send(report);
    }

    @Override
    public byte[] ask(Question question) throws IOException, InterruptedException {
        try {
            Pipe.Answer answer = (question instanceof AddressOf
                            ? addresses.computeIfAbsent(question, this::send)
                            : send(question))
                    .get();
            if (answer.refusal() != null) {
                throw new IOException(answer.refusal());
            }
            return answer.bytes();
        } catch (ExecutionException e) {
            throw new IOException(e);
        }
    }

    private CompletableFuture<Pipe.Answer> send(Question question) {
        long number = questions.incrementAndGet();
        CompletableFuture<Pipe.Answer> answer = new CompletableFuture<>();
        open.put(number, answer);
        pipe.send(new Pipe.Asked(number, question));
        return answer.whenComplete((_, _) -> open.remove(number));
    }
}
