package io.weft.internal.transport.verbs;

import static io.weft.internal.transport.verbs.VerbsHeader.IBV_ATOMIC_GLOB;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_ATOMIC_NONE;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_GID_TYPE_ROCE_V2;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_LINK_LAYER_ETHERNET;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_PORT_ACTIVE;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QPF_GRH_REQUIRED;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.weft.internal.config.DeviceSelection;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.os.Libc;
import io.weft.internal.os.Library;
import io.weft.internal.transport.DeviceRegistration;
import io.weft.internal.transport.NoDeviceException;
import io.weft.internal.transport.verbs.VerbsHeader.DeviceAttributes;
import io.weft.internal.transport.verbs.VerbsHeader.GidEntry;
import io.weft.internal.transport.verbs.VerbsHeader.PortAttributes;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.Inet4Address;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds out which RDMA ports this machine has, and chooses one. */
public final class Ports {
    private static final Path DEVICE_FILES = Path.of("/dev/infiniband");
    private static final Path DEVICE_NAMES = Path.of("/sys/class/infiniband");

    /** UCX's default: DSCP 26, which lossless fabrics commonly reserve for RDMA, and the bit for congestion notices. */
    private static final int ROCE_V2_TRAFFIC_CLASS = 106;

    private final Settings settings;
    final Library verbs;

    /** A port that can be used, or the reason why not. */
    private record Finding(String name, @Nullable Port port, String obstacle, boolean broken) {
        @Override
        public String toString() {
            return port != null ? port + " is up at " + port.megabits() / 1000.0 + " Gb/s" : name + " " + obstacle;
        }
    }

    private interface Visitor {
        void visit(String name, long device) throws IOException;
    }

    Ports(Settings settings) throws IOException {
        if (!Libc.isAvailable()) {
            throw new NoDeviceException("it needs Linux, --enable-native-access and linux_calls=on");
        }
        this.settings = settings;
        try {
            this.verbs = Library.load(settings.get(Setting.VERBS_LIBRARY));
        } catch (IOException e) {
            throw new NoDeviceException(e.getMessage() + "; install rdma-core");
        }
    }

    /** Avoids loading the library when there is clearly no device and the user has not asked for RDMA. */
    static void requireLikely(Settings settings) throws NoDeviceException {
        if (settings.get(Setting.RDMA_DEVICES).isNone()) {
            throw new NoDeviceException(settings.assignment(Setting.RDMA_DEVICES));
        }
        if (!settings.get(Setting.TLS).insistsOnRdma() && !Files.isDirectory(DEVICE_FILES)) {
            throw new NoDeviceException("this machine has no " + DEVICE_FILES);
        }
    }

    /** Tells whether a name in {@code UCX_NET_DEVICES} is that of an RDMA device or port of this machine. */
    public static boolean exists(String name) {
        return name.matches("\\w+(:\\d+)?") && Files.exists(DEVICE_NAMES.resolve(name.replace(":", "/ports/")));
    }

    /** Returns a line for each port, or one that says why there is none. */
    public static List<String> describe(Settings settings) {
        try {
            return new Ports(settings)
                    .survey().stream().map(finding -> "RDMA port " + finding).toList();
        } catch (IOException e) {
            return List.of("no RDMA port: " + e.getMessage());
        }
    }

    /** Returns the fastest port that is allowed and up. */
    Port choose() throws IOException {
        List<Finding> findings = survey();
        Optional<Port> best =
                findings.stream().map(Finding::port).filter(Objects::nonNull).min(Port.PREFERENCE);
        if (best.isPresent()) {
            return best.get();
        }
        String reasons = findings.stream().map(Finding::toString).collect(Collectors.joining(", "));
        throw findings.stream().anyMatch(Finding::broken) ? new IOException(reasons) : new NoDeviceException(reasons);
    }

    /** Returns a new context of a port's device. */
    long open(Port port) throws IOException {
        List<Long> contexts = new ArrayList<>();
        forEachDevice((name, device) -> {
            if (name.equals(port.device())) {
                contexts.add(verbs.make("ibv_open_device", device));
            }
        });
        if (contexts.isEmpty()) {
            throw new IOException(port.device() + " has gone");
        }
        return contexts.getFirst();
    }

    private void forEachDevice(Visitor visitor) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment count = arena.allocate(JAVA_INT);
            long list;
            try {
                list = verbs.make("ibv_get_device_list", count.address());
            } catch (Library.CallException kernelWithoutRdma) {
                return;
            }
            try {
                for (long device : Library.at(list, (long) count.get(JAVA_INT, 0) * Long.BYTES)
                        .toArray(JAVA_LONG)) {
                    visitor.visit(verbs.text("ibv_get_device_name", device), device);
                }
            } finally {
                verbs.tell("ibv_free_device_list", list);
            }
        }
    }

    private List<Finding> survey() throws IOException {
        List<Finding> findings = new ArrayList<>();
        forEachDevice((name, device) -> {
            try {
                inspectDevice(name, device, findings);
            } catch (IOException e) {
                findings.add(new Finding(name, null, "cannot be used: " + e.getMessage(), true));
            }
        });
        if (findings.isEmpty()) {
            throw new NoDeviceException("libibverbs found no device");
        }
        findings.sort(Comparator.comparing(Finding::name));
        return findings;
    }

    private void inspectDevice(String name, long device, List<Finding> findings) throws IOException {
        long context = verbs.make("ibv_open_device", device);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment abilities = DeviceAttributes.STRUCT.allocate(arena);
            verbs.run("ibv_query_device", context, abilities.address());
            for (int number = 1; number <= DeviceAttributes.PORTS.get(abilities); number++) {
                findings.add(inspectPort(context, name, number, abilities, arena));
            }
        } finally {
            verbs.tell("ibv_close_device", context);
        }
    }

    private Finding inspectPort(long context, String device, int number, MemorySegment abilities, Arena arena)
            throws IOException {
        String name = device + ":" + number;
        Setting<DeviceSelection> policy =
                settings.get(Setting.RDMA_DEVICES).isAuto() ? Setting.NET_DEVICES : Setting.RDMA_DEVICES;
        if (!settings.get(policy).allowsPort(device, number)) {
            return new Finding(name, null, "is excluded by " + settings.assignment(policy), false);
        }
        MemorySegment state = PortAttributes.STRUCT.allocate(arena);
        verbs.run("ibv_query_port", context, number, state.address());
        if (PortAttributes.STATE.get(state) != IBV_PORT_ACTIVE) {
            return new Finding(name, null, "is down", true);
        }
        Optional<Partition> partition = choosePartition(context, number, state, arena);
        if (partition.isEmpty()) {
            return new Finding(
                    name, null, "has no partition key for " + settings.assignment(Setting.PARTITION_KEY), true);
        }
        long reads = Math.min(
                DeviceAttributes.MOST_READS_SERVED.get(abilities), DeviceAttributes.MOST_READS_STARTED.get(abilities));
        long atomics = DeviceAttributes.ATOMICS.get(abilities);
        DeviceRegistration.Atomicity atomicity = atomics == IBV_ATOMIC_GLOB
                ? DeviceRegistration.Atomicity.DEVICE_AND_PROCESSORS
                : atomics == IBV_ATOMIC_NONE ? DeviceRegistration.Atomicity.NONE : DeviceRegistration.Atomicity.DEVICE;
        return chooseGid(context, number, state, partition.get().key(), arena)
                .map(gid -> new Port(
                        device,
                        number,
                        gid.index,
                        partition.get().index(),
                        settings.get(Setting.SERVICE_LEVEL).orElse(0),
                        settings.get(Setting.TRAFFIC_CLASS).orElse(gid.routable ? ROCE_V2_TRAFFIC_CLASS : 0),
                        gid.address,
                        Port.megabitsOf((int) PortAttributes.WIDTH.get(state), (int) PortAttributes.SPEED.get(state)),
                        PortAttributes.LARGEST_MESSAGE.get(state),
                        (int) reads,
                        atomicity))
                .map(port -> new Finding(name, port, "", false))
                .orElse(new Finding(name, null, "has no GID for " + settings.assignment(Setting.GID_INDEX), true));
    }

    private static boolean isEthernet(MemorySegment state) {
        return PortAttributes.LINK_LAYER.get(state) == IBV_LINK_LAYER_ETHERNET;
    }

    /** RoCE has only the default partition, whatever the setting says. */
    private Optional<Partition> choosePartition(long context, int number, MemorySegment state, Arena arena)
            throws IOException {
        MemorySegment key = arena.allocate(Short.BYTES, Short.BYTES);
        return Partition.find(
                index -> {
                    verbs.run("ibv_query_pkey", context, number, index, key.address());
                    return key.asByteBuffer().getChar();
                },
                (int) PortAttributes.PARTITION_KEYS.get(state),
                isEthernet(state) ? OptionalInt.empty() : settings.get(Setting.PARTITION_KEY));
    }

    private record Gid(int index, PortAddress address, boolean routable) {
        /** RoCE v2 on IPv4 is what most fabrics carry, and a link-local address crosses no router. */
        int rank() {
            return !routable
                    ? 3
                    : address.gid() instanceof Inet4Address ? 0 : address.gid().isLinkLocalAddress() ? 2 : 1;
        }
    }

    private Optional<Gid> chooseGid(long context, int number, MemorySegment state, int partitionKey, Arena arena)
            throws IOException {
        boolean ethernet = isEthernet(state);
        int lid = (int) PortAttributes.LID.get(state);
        boolean global = ethernet || lid == 0 || (PortAttributes.FLAGS.get(state) & IBV_QPF_GRH_REQUIRED) != 0;
        OptionalInt wanted = ethernet ? settings.get(Setting.GID_INDEX) : OptionalInt.of(0);
        MemorySegment entry = GidEntry.STRUCT.allocate(arena);
        List<Gid> gids = new ArrayList<>();
        for (int index = 0; index < Math.min(PortAttributes.GIDS.get(state), 1 << Byte.SIZE); index++) {
            // It returns the number of an error, as it does for an empty entry.
            if (wanted.orElse(index) == index
                    && verbs.count("_ibv_query_gid_ex", context, number, index, entry.address(), 0, entry.byteSize())
                            == 0) {
                ByteBuffer gid = GidEntry.GID.in(entry).asByteBuffer();
                PortAddress address =
                        new PortAddress(gid.getLong(), gid.getLong(), lid, partitionKey, ethernet, global, (int)
                                PortAttributes.MTU.get(state));
                gids.add(new Gid(index, address, GidEntry.TYPE.get(entry) == IBV_GID_TYPE_ROCE_V2));
            }
        }
        return gids.stream().min(Comparator.comparingInt(Gid::rank));
    }
}
