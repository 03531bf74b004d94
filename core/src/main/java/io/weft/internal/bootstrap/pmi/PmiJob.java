package io.weft.internal.bootstrap.pmi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.bootstrap.Ancestors;
import io.weft.internal.bootstrap.Placement;
import io.weft.internal.bootstrap.ProcessJob;
import io.weft.internal.bootstrap.peer.PeerMonitor;
import io.weft.internal.bootstrap.peer.RankAddress;
import io.weft.internal.bootstrap.pmi.KeyValueStore.Membership;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A rank that another launcher has started, such as {@code srun} or the {@code mpiexec} of another MPI. */
public final class PmiJob extends ProcessJob implements PeerMonitor.Owner {
    /** The rank that runs the job monitor needs a descriptor for each, and 1,024 is the usual limit. Larger jobs go without, unless they ask for ULFM. */
    private static final int MOST_MONITORED = 512;

    private static final String JOB_KEY = "weft-job";
    private static final String ADDRESS_KEY = "weft-address";

    private static final String SLURM_TASKS = "SLURM_STEP_NUM_TASKS";
    private static final List<String> SIGNS_OF_A_LAUNCHER =
            List.of(Pmi.DESCRIPTOR, Pmix.NAMESPACE, "PMI_RANK", "PMI_PORT", "OMPI_COMM_WORLD_RANK", SLURM_TASKS);

    private static final Duration WAIT_FOR_CAUSE = Duration.ofSeconds(1);

    private final KeyValueStore store;
    private final int program;
    private final @Nullable PeerMonitor monitor;
    private final CompletableFuture<Boolean> left = new CompletableFuture<>();
    private final boolean tolerant;
    private volatile boolean aborted;
    private volatile boolean disconnected;

    private interface Call<T> {
        T run() throws IOException;
    }

    private PmiJob(KeyValueStore store, Membership own, int id, Secret secret, Settings settings) {
        super(id, own.rank(), own.size(), secret, own.hosts(), Placement.apart(own.size()), new LocalRegistry(1));
        this.store = store;
        this.program = own.program();
        this.monitor = size() <= MOST_MONITORED || settings.get(Setting.FAULT_TOLERANCE)
                ? new PeerMonitor(this, settings, this)
                : null;
        this.tolerant = settings.get(Setting.FAULT_TOLERANCE);
        Runtime.getRuntime().addShutdownHook(new Thread(this::onShutdown, "weft-leave"));
    }

    /** Joins the job that an environment describes, if any. It throws rather than make one job of each process. */
    public static Optional<ProcessJob> join(Map<String, String> environment, Settings settings) {
        Optional<String> variable = launcherVariable(environment);
        try {
            return variable.isEmpty()
                    ? Optional.empty()
                    : Optional.of(join(storeOf(variable.get(), environment, settings), settings));
        } catch (IOException | IllegalArgumentException | IllegalCallerException e) {
            throw new WeftException(
                    ErrorClass.UNREACHABLE,
                    variable.orElseThrow() + " is set, but this process cannot join its launcher's job: "
                            + e.getMessage(),
                    e);
        }
    }

    private static KeyValueStore storeOf(String variable, Map<String, String> environment, Settings settings)
            throws IOException {
        return switch (variable) {
            case Pmi.DESCRIPTOR -> new Pmi(environment);
            case Pmix.NAMESPACE -> new Pmix(settings);
            default -> throw new IOException("it offers neither PMI_FD nor PMIx; give srun --mpi=pmi2 or --mpi=pmix");
        };
    }

    private static PmiJob join(KeyValueStore store, Settings settings) throws IOException {
        Membership own = store.membership();
        String made = Version.WIRE + "-" + ((int) Secret.randomLong() & Integer.MAX_VALUE) + "-"
                + Secret.random().toHex();
        store.share(JOB_KEY, own.rank() == 0 ? made : "0");
        String[] fields = store.get(0, JOB_KEY).split("-", -1);
        Version.requireWire(Integer.parseInt(fields[0]), "rank 0");
        return new PmiJob(store, own, Integer.parseInt(fields[1]), Secret.fromHex(fields[2]), settings);
    }

    /** Returns the first sign of a launcher that is meant for this process, and not for a rank that it descends from. */
    private static Optional<String> launcherVariable(Map<String, String> environment) {
        for (String name : SIGNS_OF_A_LAUNCHER) {
            String value = environment.get(name);
            boolean isSign = value != null && !(name.equals(SLURM_TASKS) && value.equals("1"));
            if (isSign && !Ancestors.isFromRank(name, environment.getOrDefault(name, ""))) {
                return Optional.of(name);
            }
        }
        return Optional.empty();
    }

    @Override
    public int programNumber() {
        return program;
    }

    @Override
    public void publish(byte[] address) {
        byte[] both = new RankAddress(address, monitor == null ? new byte[0] : monitor.address()).encode();
        ask(() -> {
            store.share(ADDRESS_KEY, Base64.getUrlEncoder().withoutPadding().encodeToString(both));
            return true;
        });
        if (monitor != null) {
            monitor.connect();
        }
    }

    private RankAddress lookUp(int rank) {
        return ask(() -> RankAddress.decode(Base64.getUrlDecoder().decode(store.get(rank, ADDRESS_KEY))));
    }

    @Override
    public byte[] addressOf(int rank) {
        return lookUp(rank).transports();
    }

    @Override
    public byte[] monitorAddressOf(int rank) {
        return lookUp(rank).monitor();
    }

    @Override
    public boolean isMonitored() {
        return monitor != null;
    }

    /** Without a job monitor, the rank prints its own warnings. */
    @Override
    public void report(RankReport report) {
        if (monitor != null) {
            monitor.report(report);
        } else if (report instanceof RankReport.Warning warning) {
            printMessage(warning.text());
        } else if (report instanceof RankReport.Finalized finalized) {
            finalized.summary().leftovers().forEach(this::printMessage);
        } else if (!(report instanceof RankReport.Stalled || report instanceof RankReport.Resumed)) {
            throw new WeftException(
                    ErrorClass.UNSUPPORTED,
                    "under this launcher, shrink and agree among more than " + MOST_MONITORED
                            + " ranks need the setting ft=ulfm");
        }
    }

    /** A launcher that has seen a rank die ends the job itself, and knows that rank's status. */
    @Override
    public void fail(WeftException cause, boolean reports) {
        if (!reports || cause.errorClass() == ErrorClass.PEER_FAILED) {
            pause(WAIT_FOR_CAUSE.multipliedBy(reports ? 1 : 3));
        }
        end(1, "ends the job: " + cause.getMessage());
    }

    private void printMessage(Object text) {
        System.err.println("weft: rank " + rank() + ": " + text);
    }

    @Override
    public void listen(MonitorClient client, boolean tolerant) {
        if (monitor != null) {
            monitor.listen(client);
        }
    }

    @Override
    protected void awaitCause() {
        pause(WAIT_FOR_CAUSE);
    }

    /** It does not park, since a doorbell may have left the thread a permit. */
    private static void pause(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /**
     * The launcher is told only as the JVM ends, because it ignores an abort after that, and a rank that throws closes
     * Weft first.
     */
    @Override
    public void leave() {
        left.complete(true);
        if (monitor != null) {
            monitor.leave();
        }
    }

    /** Hydra and Open MPI kill the other ranks when one exits without this. */
    @Override
    public synchronized void disconnect() {
        if (!disconnected) {
            disconnected = true;
            ask(() -> {
                store.finish();
                return true;
            });
        }
    }

    /** Slurm lets a job run on when a task exits, so there the job is aborted. The other launchers do that themselves. */
    private void onShutdown() {
        if (aborted) {
            return;
        }
        // Another shutdown hook may be closing Weft just now.
        if (left.completeOnTimeout(false, 1, TimeUnit.SECONDS).join()) {
            disconnect();
        } else if (!tolerant && System.getenv("SLURM_STEP_ID") != null) {
            reportEnd(1, "exited without calling Mpi.close() or MPI.Finalize()");
        }
    }

    @Override
    protected void reportEnd(int status, String reason) {
        aborted = true;
        System.err.println("weft: rank " + rank() + " " + reason);
        if (!disconnected) {
            ask(() -> {
                store.abort(status, "rank " + rank() + " " + reason);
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
                    "rank " + rank() + " cannot talk to its launcher by " + store.name() + ": " + e.getMessage(),
                    e);
        }
    }
}
