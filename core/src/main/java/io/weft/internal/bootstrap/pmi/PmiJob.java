package io.weft.internal.bootstrap.pmi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.bootstrap.Placement;
import io.weft.internal.bootstrap.ProcessJob;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.monitor.RankReport;
import io.weft.internal.monitor.client.MonitorClient;
import io.weft.internal.transport.local.LocalRegistry;
import io.weft.internal.util.Secret;
import io.weft.internal.util.Version;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A rank that another launcher has started, such as {@code srun} or the {@code mpiexec} of another MPI. */
public final class PmiJob extends ProcessJob {
    private static final String JOB_KEY = "weft-job";
    private static final String ADDRESS_KEY = "weft-address";

    private static final Duration WAIT_FOR_CAUSE = Duration.ofSeconds(1);

    private final KeyValueStore exchange;
    private final LocalRegistry registry = new LocalRegistry(1);
    private final Placement hosts;
    private final int id;
    private final Secret secret;
    private final CompletableFuture<Boolean> left = new CompletableFuture<>();
    private volatile boolean aborted;
    private volatile boolean disconnected;

    private interface Call<T> {
        T run() throws IOException;
    }

    private PmiJob(KeyValueStore exchange) throws IOException {
        this.exchange = exchange;
        this.hosts = exchange.hosts();
        String made = Version.WIRE + "-" + ((int) Secret.randomLong() & Integer.MAX_VALUE) + "-"
                + Secret.random().toHex();
        exchange.share(JOB_KEY, exchange.rank() == 0 ? made : "0");
        String[] fields = exchange.get(0, JOB_KEY).split("-", -1);
        Version.requireWire(Integer.parseInt(fields[0]), "rank 0");
        this.id = Integer.parseInt(fields[1]);
        this.secret = Secret.fromHex(fields[2]);
        Runtime.getRuntime().addShutdownHook(new Thread(this::sayGoodbye, "weft-leave"));
    }

    /** Joins the job that an environment describes, if any. It throws rather than make one job of each process. */
    public static Optional<ProcessJob> join(Map<String, String> environment, Settings settings) {
        Optional<String> sign = Stream.of(
                        Pmi.DESCRIPTOR, Pmix.NAMESPACE, "PMI_RANK", "PMI_PORT", "OMPI_COMM_WORLD_RANK")
                .filter(environment::containsKey)
                .findFirst()
                .or(() -> Optional.of("SLURM_STEP_NUM_TASKS")
                        .filter(name -> !environment.getOrDefault(name, "1").equals("1")));
        if (sign.isPresent() && !settings.get(Setting.FAULT_TOLERANCE).equals("none")) {
            throw new WeftException(
                    ErrorClass.SETTING,
                    settings.assignment(Setting.FAULT_TOLERANCE) + " needs a job that weft run has started");
        }
        try {
            return sign.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new PmiJob(
                            switch (sign.get()) {
                                case Pmi.DESCRIPTOR -> new Pmi(environment);
                                case Pmix.NAMESPACE -> new Pmix(settings);
                                default ->
                                    throw new IOException(
                                            "it offers neither PMI_FD nor PMIx; give srun --mpi=pmi2 or --mpi=pmix");
                            }));
        } catch (IOException | IllegalArgumentException | IllegalCallerException e) {
            throw new WeftException(
                    ErrorClass.UNREACHABLE,
                    sign.orElseThrow() + " is set, but this process cannot join its launcher's job: " + e.getMessage(),
                    e);
        }
    }

    @Override
    public int rank() {
        return exchange.rank();
    }

    @Override
    public int size() {
        return exchange.size();
    }

    @Override
    public int id() {
        return id;
    }

    @Override
    public Secret secret() {
        return secret;
    }

    @Override
    public Placement hosts() {
        return hosts;
    }

    @Override
    public Placement processes() {
        return Placement.apart(size());
    }

    @Override
    public int programNumber() {
        return exchange.program();
    }

    @Override
    public LocalRegistry registry() {
        return registry;
    }

    @Override
    public void publish(byte[] address) {
        ask(() -> {
            exchange.share(ADDRESS_KEY, Base64.getUrlEncoder().withoutPadding().encodeToString(address));
            return true;
        });
    }

    @Override
    public byte[] addressOf(int rank) {
        return Base64.getUrlDecoder().decode(ask(() -> exchange.get(rank, ADDRESS_KEY)));
    }

    @Override
    public boolean isMonitored() {
        return false;
    }

    /** These launchers have no arbiter, so the rank itself says what needs no other's word. */
    @Override
    public void tell(RankReport statement) {
        if (statement instanceof RankReport.Remark remark) {
            say(remark.text());
        } else if (statement instanceof RankReport.Farewell farewell) {
            farewell.ledger().leftovers().forEach(this::say);
        } else if (!(statement instanceof RankReport.Stalled || statement instanceof RankReport.Resumed)) {
            throw new WeftException(
                    ErrorClass.UNSUPPORTED, "revoke, shrink and agree need a job that weft run has started");
        }
    }

    private void say(Object text) {
        System.err.println("weft: rank " + rank() + ": " + text);
    }

    @Override
    public void listen(MonitorClient monitor, boolean tolerant) {}

    @Override
    protected void holdBack() {
        LockSupport.parkNanos(WAIT_FOR_CAUSE.toNanos());
    }

    /** The launcher is told only as the JVM ends. It heeds no abort after that, and a rank that throws closes Weft first. */
    @Override
    public void leave() {
        left.complete(true);
    }

    /** Hydra and Open MPI kill the other ranks when one exits without this. */
    @Override
    public synchronized void disconnect() {
        if (!disconnected) {
            disconnected = true;
            ask(() -> {
                exchange.finish();
                return true;
            });
        }
    }

    /** Slurm lets a job run on when a task exits, so there the job is aborted. The other launchers do that themselves. */
    private void sayGoodbye() {
        if (aborted) {
            return;
        }
        // Another shutdown hook may be closing Weft just now.
        if (left.completeOnTimeout(false, 1, TimeUnit.SECONDS).join()) {
            disconnect();
        } else if (System.getenv("SLURM_STEP_ID") != null) {
            reportEnd(1, "exited without calling Mpi.close() or MPI.Finalize()");
        }
    }

    @Override
    protected void reportEnd(int status, String reason) {
        aborted = true;
        System.err.println("weft: rank " + rank() + " " + reason);
        if (!disconnected) {
            ask(() -> {
                exchange.abort(status, "rank " + rank() + " " + reason);
                return true;
            });
        }
    }

    private synchronized <T> T ask(Call<T> call) {
        try {
            return call.run();
        } catch (IOException e) {
            throw new WeftException(
                    ErrorClass.ABORTED,
                    "rank " + rank() + " cannot talk to its launcher by " + exchange.name() + ": " + e.getMessage(),
                    e);
        }
    }
}
