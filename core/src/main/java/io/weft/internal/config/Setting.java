package io.weft.internal.config;

import io.weft.internal.util.Log;
import java.io.ObjectInputFilter;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * One row of the table of settings.
 *
 * @param name the name in code; the property is {@code weft.name} and the variable {@code WEFT_NAME}
 * @param ucxName the variable of UCX that is honoured too, or the empty string
 */
public record Setting<T>(String name, String ucxName, ValueType<T> type, String defaultValue, String help) {
    /** Collects the constants below, and is not used once {@link #ALL} follows the last of them. */
    private static final List<Setting<?>> DECLARED = new ArrayList<>();

    public static final Setting<TransportSelection> TLS = declare(
            "tls",
            "UCX_TLS",
            ValueType.TRANSPORTS,
            "all",
            "The transports that may be used, or after ^ those that may not.");
    public static final Setting<Boolean> ENCRYPT = declare(
            "encrypt",
            ValueType.flag("off", false, "on"),
            "off",
            "Whether tcp uses TLS, with keys that are derived from the job's secret. With on, ud and RDMA are not used. Every rank must have the same value.");

    public static final Setting<Long> RENDEZVOUS_THRESHOLD = declare(
            "rndv_thresh",
            "UCX_RNDV_THRESH",
            ValueType.THRESHOLD,
            "auto",
            "Messages of this size or more use the rendezvous protocol. With auto, those over 128 KiB do. Those over 4 MiB always do.");
    public static final Setting<OptionalLong> UNEXPECTED_BUDGET = declare(
            "unexpected_budget",
            ValueType.BUDGET,
            "auto",
            "The memory that a rank may use for unexpected messages. Past it, senders switch to rendezvous. With auto, it is an eighth of the rank's share of the heap, and at most 64 MiB.");
    public static final Setting<OptionalLong> BUFFERED_BUDGET = declare(
            "buffered_budget",
            ValueType.BUDGET,
            "auto",
            "The memory that a rank may use for pending buffered sends. Past it, such a send throws. With auto, it is half of the rank's share of the heap.");
    public static final Setting<SingleCopy> SINGLE_COPY = declare(
            "single_copy",
            ValueType.oneOf(SingleCopy.values()),
            "auto",
            "Whether a large off-heap message is read straight from the sender. With auto, rc does so, and shm measures which way is faster.");
    public static final Setting<Long> YIELD_MICROSECONDS = declare(
            "yield_microseconds",
            ValueType.NUMBER,
            "2000",
            "How long a waiting rank stays awake, yielding its core, before it sleeps.");
    public static final Setting<Boolean> SPIN = declare(
            "spin",
            ValueType.flag("auto", true, "never"),
            "auto",
            "Whether a waiting thread spins before it yields. With auto, it does unless the job has more ranks on the host than cores.");
    public static final Setting<Boolean> LINUX_CALLS = declare(
            "linux_calls",
            ValueType.flag("on", true, "off"),
            "on",
            "With off, Weft works as on other systems: with no futex, single copy, binding or RDMA. Code cannot set it.");
    public static final Setting<ThreadMode> THREADS = declare(
            "threads",
            ValueType.oneOf(ThreadMode.values()),
            "auto",
            "Which active threads prevent a deadlock report: none with serialized, and any in the JVM with multiple. With auto, a job of threads ignores unrelated threads. Concurrent calls work with every value.");
    public static final Setting<Boolean> INTERRUPTIBLE = declare(
            "interruptible",
            ValueType.flag("on", true, "off"),
            "on",
            "Whether an interrupt ends a rank's call that waits. The mpi packages turn it off. Waits of the messaging library always end.");

    public static final Setting<Boolean> CHECK = declare(
            "check",
            ValueType.flag("off", false, "on"),
            "off",
            "Whether standard sends are synchronous, and buffers in flight are checked. The launcher's --check sets it.");
    public static final Setting<Boolean> TRACE = declare(
            "trace",
            ValueType.flag("off", false, "on"),
            "off",
            "Whether a rank records its calls and messages with JDK Flight Recorder. The launcher's --trace sets it.");
    public static final Setting<Boolean> FAULT_TOLERANCE = declare(
            "ft",
            ValueType.flag("none", false, "ulfm"),
            "none",
            "Whether the job continues when a rank dies. For a job of processes, set it in the launcher, as --with-ft does.");
    public static final Setting<Long> HOST_TIMEOUT = declare(
            "host_timeout",
            ValueType.NANOSECONDS,
            "30s",
            "How long a host of a job may be silent before it counts as lost.");
    public static final Setting<Path> SHM_DIRECTORY = declare(
            "shm_directory",
            ValueType.FOLDER,
            "auto",
            "Where shared memory is created. With auto, that is /dev/shm, or the temporary folder if there is none. A rank in a container of its own uses System V memory instead.");
    public static final Setting<Long> SYMMETRIC_SIZE = declare(
            "symmetric_size",
            "SHMEM_SYMMETRIC_SIZE",
            ValueType.HEAP_SIZE,
            "inf",
            "How many bytes the symmetric objects of a PE may take together. Memory is reserved as they are allocated.");
    public static final Setting<Path> NAME_DIRECTORY = declare(
            "name_directory",
            ValueType.NAME_FOLDER,
            "auto",
            "Where the names of ports are published. With auto, that is .weft/names in the home folder.");
    public static final Setting<DeviceSelection> NET_DEVICES = declare(
            "net_devices",
            "UCX_NET_DEVICES",
            ValueType.DEVICES,
            "auto",
            "The devices, subnets and RDMA ports to use, or after ^ those not to. With auto, sockets use all for a job on several hosts, and otherwise loopback. A job on one host always stays on loopback.");
    public static final Setting<Optional<InetAddress>> IP_ADDRESS = declare(
            "ip_address",
            ValueType.IP_ADDRESS,
            "auto",
            "The single IPv4 or IPv6 address that tcp and ud use. With auto, net_devices decides.");
    public static final Setting<DeviceSelection> RDMA_DEVICES = declare(
            "rdma_devices",
            ValueType.DEVICES,
            "auto",
            "The allowed RDMA ports, or none. The fastest that is up is used. With auto, net_devices decides.");
    public static final Setting<OptionalInt> GID_INDEX = declare(
            "ib_gid_index",
            "UCX_IB_GID_INDEX",
            ValueType.INDEX,
            "auto",
            "Which address a RoCE port uses. With auto, that is RoCE v2 on IPv4 if the port has it.");
    public static final Setting<OptionalInt> PARTITION_KEY = declare(
            "ib_pkey",
            "UCX_IB_PKEY",
            ValueType.PARTITION_KEY,
            "auto",
            "The partition that an InfiniBand port uses. With auto, that is the first of which it is a full member, or else the first.");
    public static final Setting<OptionalInt> SERVICE_LEVEL = declare(
            "ib_sl",
            "UCX_IB_SL",
            ValueType.upTo(15),
            "auto",
            "The service level on InfiniBand, and the Ethernet priority on RoCE. With auto, it is 0.");
    public static final Setting<OptionalInt> TRAFFIC_CLASS = declare(
            "ib_traffic_class",
            "UCX_IB_TRAFFIC_CLASS",
            ValueType.upTo(255),
            "auto",
            "The traffic class, whose upper six bits are the DSCP on RoCE v2. With auto, it is 106 there as in UCX, and otherwise 0.");
    public static final Setting<Long> RC_MAX_PEERS = declare(
            "rc_max_peers",
            ValueType.NUMBER,
            "256",
            "With more peers than this, ud_verbs takes the place of rc, which needs queue pairs for each peer.");
    public static final Setting<AtomicMode> ATOMIC_MODE = declare(
            "atomic_mode",
            "UCX_ATOMIC_MODE",
            ValueType.oneOf(AtomicMode.values()),
            "guess",
            "What performs 64-bit atomics on registered memory. With guess, the RDMA device does if it is atomic with the CPU.");
    public static final Setting<String> VERBS_LIBRARY =
            declare("verbs_library", ValueType.TEXT, "libibverbs.so.1", "The library of rc and ud_verbs.");
    public static final Setting<String> RDMACM_LIBRARY = declare(
            "rdmacm_library", ValueType.TEXT, "librdmacm.so.1", "The library of the connection manager rdmacm.");
    public static final Setting<Long> UD_FAULTS = declare(
            "ud_faults_percent",
            ValueType.NUMBER,
            "0",
            "For tests: the percentage of datagrams that ud drops. It duplicates and delays as many.");
    public static final Setting<Optional<List<String>>> LAUNCH_AGENT = declare(
            "launch_agent",
            ValueType.COMMAND,
            "auto",
            "The command that starts a process on another host. With auto, that is the scheduler's own, and otherwise ssh. Of a list such as ssh : rsh, it is the first that is installed.");
    public static final Setting<Long> LAUNCH_TIMEOUT = declare(
            "launch_timeout", ValueType.NANOSECONDS, "30s", "How long another host may take to answer the launcher.");
    public static final Setting<Long> LAUNCH_FANOUT = declare(
            "launch_fanout",
            ValueType.NUMBER,
            "32",
            "How many hosts one host starts. Beyond that they start each other in a tree.");
    public static final Setting<String> PMIX_LIBRARY = declare(
            "pmix_library", ValueType.TEXT, "libpmix.so.2", "The library that a rank loads under a PMIx launcher.");
    public static final Setting<List<String>> MANAGER_PRIORITY = declare(
            "sockaddr_tls_priority",
            "UCX_SOCKADDR_TLS_PRIORITY",
            ValueType.MANAGERS,
            "rdmacm,tcp",
            "The connection managers of listeners and their clients, best first. One that is absent is skipped.");
    public static final Setting<Long> HANDSHAKE_TIMEOUT = declare(
            "handshake_timeout",
            ValueType.NANOSECONDS,
            "30s",
            "How long a connection may take to be made, including a listener's decision.");
    public static final Setting<Long> MAX_PENDING_CONNECTIONS = declare(
            "max_pending_connections",
            ValueType.NUMBER,
            "2048",
            "How many incoming connections may be pending at once.");
    public static final Setting<Long> PEER_TIMEOUT = declare(
            "peer_timeout",
            ValueType.NANOSECONDS,
            "30s",
            "How long an endpoint's peer or a rank of another job may be silent on a network, and how long an endpoint's close may take. A silence under 3 s never counts.");
    public static final Setting<ObjectInputFilter> OBJECT_FILTER = declare(
            "object_filter",
            ValueType.FILTER,
            "maxdepth=500;!java.rmi.**;!javax.naming.**;!javax.management.**;!com.sun.**;!java.lang.reflect.Proxy",
            "Which classes an object message may hold, as a pattern of java.io.ObjectInputFilter. Only a peer that has the job's secret can send one.");
    public static final Setting<Log.Level> LOG_LEVEL = declare(
            "log_level",
            "UCX_LOG_LEVEL",
            ValueType.LEVEL,
            "warn",
            "How much goes to standard error. At info, each rank names the transport to each peer.");

    public static final Setting<Algorithm> BARRIER = algorithm("barrier", Algorithm.SHARED, Algorithm.DISSEMINATION);
    public static final Setting<Algorithm> BROADCAST =
            algorithm("broadcast", Algorithm.SHARED, Algorithm.TREE, Algorithm.SCATTER_ALLGATHER);
    public static final Setting<Algorithm> REDUCE =
            algorithm("reduce", Algorithm.SHARED, Algorithm.TREE, Algorithm.SCATTER_GATHER);
    public static final Setting<Algorithm> ALLREDUCE =
            algorithm("allreduce", Algorithm.SHARED, Algorithm.DOUBLING, Algorithm.HALVING);
    public static final Setting<Algorithm> REDUCE_SCATTER =
            algorithm("reduce_scatter", Algorithm.TREE, Algorithm.PAIRWISE);
    public static final Setting<Algorithm> GATHER = algorithm("gather", Algorithm.TREE, Algorithm.LINEAR);
    public static final Setting<Algorithm> SCATTER = algorithm("scatter", Algorithm.TREE, Algorithm.LINEAR);
    public static final Setting<Algorithm> ALLGATHER =
            algorithm("allgather", Algorithm.SHARED, Algorithm.BRUCK, Algorithm.RING);
    public static final Setting<Algorithm> ALLTOALL =
            algorithm("alltoall", Algorithm.SHARED, Algorithm.BRUCK, Algorithm.PAIRWISE);

    public static final List<Setting<?>> ALL = List.copyOf(DECLARED);

    private static <T> Setting<T> declare(String name, ValueType<T> type, String defaultValue, String help) {
        return declare(name, "", type, defaultValue, help);
    }

    private static <T> Setting<T> declare(
            String name, String ucxName, ValueType<T> type, String defaultValue, String help) {
        Setting<T> setting = new Setting<>(name, ucxName, type, defaultValue, help);
        DECLARED.add(setting);
        return setting;
    }

    private static Setting<Algorithm> algorithm(String collective, Algorithm... algorithms) {
        List<Algorithm> choices = new ArrayList<>(List.of(algorithms));
        choices.addFirst(Algorithm.AUTO);
        return declare(
                collective + "_algorithm",
                ValueType.oneOf(choices.toArray(new Algorithm[0])),
                "auto",
                "Forces the algorithm of " + collective + ". Every rank must have the same value.");
    }

    public String variable() {
        return Settings.VARIABLE_PREFIX + name.toUpperCase(Locale.ROOT);
    }

    public String property() {
        return Settings.PROPERTY_PREFIX + name;
    }
}
