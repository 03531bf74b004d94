package io.weft.internal.tag;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.config.Setting;
import io.weft.internal.transport.ConnectionManager;
import io.weft.internal.transport.Link;
import io.weft.internal.transport.NoDeviceException;
import io.weft.internal.transport.Transport;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.transport.local.LocalRegistry;
import io.weft.internal.transport.local.LocalTransport;
import io.weft.internal.transport.rc.RcTransport;
import io.weft.internal.transport.shm.ShmTransport;
import io.weft.internal.transport.tcp.TcpTransport;
import io.weft.internal.transport.ud.UdTransport;
import io.weft.internal.util.ErrorHints;
import io.weft.internal.util.Secret;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The transports and connection managers of one engine, best first. Each is open, or absent for a known reason. */
public final class Transports {
    private static final int BUSY_POLLS_PER_SOCKET_POLL = 16;

    private final TransportContext host;
    private final PeerDirectory directory;
    private final boolean compulsory;

    /** Those that may carry messages. */
    private final List<Transport> usable = new ArrayList<>();

    /** The same, and one that is excluded but serves as a connection manager. */
    private Transport[] open = {};

    /** The same again, apart, so that the compiler can inline the rings' polls. */
    private final LocalTransport local;

    private @Nullable ShmTransport shm;
    private Transport[] sockets = {};
    private boolean reachesProcesses;
    private int busyPolls;

    private final Map<String, String> absent = new LinkedHashMap<>();
    private final List<ConnectionManager> managers = new ArrayList<>();
    private final Map<String, String> absentManagers = new LinkedHashMap<>();

    /** A link, and the name of its transport. */
    public record Route(String transport, Link link) {}

    private interface Opener {
        Transport open() throws IOException;
    }

    Transports(TransportContext host, PeerDirectory directory, LocalRegistry registry, int peers) {
        this.compulsory = registry.isCompulsory();
        this.host = host;
        this.directory = directory;
        // A rank reaches itself whatever is excluded.
        this.local = new LocalTransport(host, isAllowed(LocalTransport.NAME) ? registry : new LocalRegistry(1));
        usable.add(local);
        boolean allInProcess = isAllowed(LocalTransport.NAME) && registry.capacity() > peers;
        if (!host.policy().knowsPeersInAdvance() || (!allInProcess && peers > 0)) {
            openForOtherProcesses();
        } else {
            open = new Transport[] {local};
        }
    }

    /** A job within one JVM needs these only once it meets another. */
    public void openForOtherProcesses() {
        if (reachesProcesses) {
            return;
        }
        reachesProcesses = true;
        tryOpening(ShmTransport.NAME, () -> new ShmTransport(host));
        tryOpeningRdma();
        tryOpening(TcpTransport.NAME, () -> new TcpTransport(host));
        // The ranks of a job have the same settings, so where TCP is open none would use UDP.
        if (!host.policy().sharesSettingsWithPeers() || find(TcpTransport.NAME) == null) {
            tryOpening(UdTransport.NAME, () -> UdTransport.overUdp(host));
        }
        Set<Transport> opened = new LinkedHashSet<>(usable);
        if (host.policy().acceptsConnections()) {
            host.settings().get(Setting.MANAGER_PRIORITY).forEach(name -> tryOpeningManager(name, opened));
        }
        open = opened.toArray(new Transport[0]);
        shm = (ShmTransport) find(ShmTransport.NAME);
        opened.remove(local);
        opened.remove(shm);
        sockets = opened.toArray(new Transport[0]);
    }

    /** A rank needs only one of the two, and all ranks of a job choose alike. */
    private void tryOpeningRdma() {
        boolean crowded = host.settings().get(Setting.RC_MAX_PEERS) == 0;
        if (crowded) {
            tryOpening(UdTransport.VERBS_NAME, () -> UdTransport.overVerbs(host));
        }
        if (find(UdTransport.VERBS_NAME) == null) {
            tryOpening(RcTransport.NAME, () -> RcTransport.open(host));
        } else {
            absent.put(RcTransport.NAME, "is replaced by ud_verbs, since there are more peers than rc_max_peers");
        }
        if (!crowded && (!host.policy().sharesSettingsWithPeers() || find(RcTransport.NAME) == null)) {
            tryOpening(UdTransport.VERBS_NAME, () -> UdTransport.overVerbs(host));
        }
    }

    /** Says why a transport is not open. */
    public String absence(String name) {
        return name + " " + absent.getOrDefault(name, "is unknown");
    }

    private boolean isAllowed(String name) {
        return host.settings().get(Setting.TLS).allows(name) || (compulsory && name.equals(LocalTransport.NAME));
    }

    private String exclusion() {
        return "is excluded by " + host.settings().assignment(Setting.TLS);
    }

    private void tryOpening(String name, Opener opener) {
        if (!isAllowed(name)) {
            absent.put(name, exclusion());
            return;
        }
        if (host.settings().get(Setting.ENCRYPT) && !Addresses.isConfidential(name)) {
            absent.put(name, "has no encryption, which " + host.settings().assignment(Setting.ENCRYPT) + " requires");
            return;
        }
        try {
            usable.add(opener.open());
        } catch (IOException e) {
            absent.put(name, "is absent (" + ErrorHints.on(e) + ")");
            // Most machines have no RDMA. What was asked for by name and is absent is reported once for the job.
            if (!(e instanceof NoDeviceException)) {
                host.log().notice(name.equals(UdTransport.VERBS_NAME) ? RcTransport.NAME : name, absence(name));
            }
        }
    }

    private void tryOpeningManager(String name, Set<Transport> opened) {
        try {
            if (name.equals(RcTransport.MANAGER_NAME)) {
                if (!(find(RcTransport.NAME) instanceof RcTransport rc)) {
                    throw new IOException("it needs rc, and " + absence(RcTransport.NAME));
                }
                managers.add(rc.openManager());
                return;
            }
            TcpTransport tcp = find(name) instanceof TcpTransport shared ? shared : new TcpTransport(host);
            opened.add(tcp);
            managers.add(tcp);
        } catch (IOException e) {
            absentManagers.put(name, "is absent (" + ErrorHints.on(e) + ")");
        }
    }

    /** Returns the transports that may carry messages, best first. */
    public List<Transport> list() {
        return List.copyOf(usable);
    }

    public boolean reachesProcesses() {
        return reachesProcesses;
    }

    /** Tells whether shared memory is allowed, and could not be opened. */
    public boolean hasLostSharedMemory() {
        return reachesProcesses && shm == null && isAllowed(ShmTransport.NAME);
    }

    public @Nullable Transport find(String name) {
        return usable.stream()
                .filter(transport -> transport.name().equals(name))
                .findFirst()
                .orElse(null);
    }

    /** Returns the open connection managers, best first, or throws with the reason of each if there is none. */
    public List<ConnectionManager> managers() {
        if (managers.isEmpty()) {
            throw new WeftException(
                    ErrorClass.UNREACHABLE,
                    "no connection manager of " + host.settings().assignment(Setting.MANAGER_PRIORITY) + " is open: "
                            + String.join("; ", lines(absentManagers)));
        }
        return List.copyOf(managers);
    }

    /** Returns the manager that can encrypt a connection, or pass it to another worker. It throws if that is not open. */
    public TcpTransport tcpManager(String use) {
        for (ConnectionManager manager : managers) {
            if (manager instanceof TcpTransport tcp) {
                return tcp;
            }
        }
        String reason = absentManagers.getOrDefault(
                TcpTransport.NAME, "is excluded by " + host.settings().assignment(Setting.MANAGER_PRIORITY));
        throw new WeftException(ErrorClass.UNREACHABLE, use + " needs the connection manager tcp, which " + reason);
    }

    /** Returns a line for each transport and manager, with its device or the reason for its absence. */
    public List<String> describe() {
        List<String> lines = new ArrayList<>();
        for (Transport transport : usable) {
            lines.add("transport " + transport.name()
                    + (isAllowed(transport.name()) ? " is open: " + transport.device() : " " + exclusion()));
        }
        lines(absent).forEach(line -> lines.add("transport " + line));
        managers.forEach(manager -> lines.add("connection manager " + manager.name() + " is open: " + manager.reach()));
        lines(absentManagers).forEach(line -> lines.add("connection manager " + line));
        return lines;
    }

    private static List<String> lines(Map<String, String> reasons) {
        return reasons.entrySet().stream()
                .map(reason -> reason.getKey() + " " + reason.getValue())
                .toList();
    }

    public Addresses addresses() {
        Map<String, byte[]> addresses = new LinkedHashMap<>();
        usable.forEach(transport -> addresses.put(transport.name(), transport.address()));
        if (host.settings().get(Setting.ENCRYPT)) {
            addresses.put(Setting.ENCRYPT.name(), new byte[0]);
        }
        return new Addresses(addresses);
    }

    /** Connects to a member of the job. */
    Link connect(Peer peer) {
        try {
            return connect(
                            peer,
                            Addresses.decode(directory.addressOf(peer.id())),
                            directory.secretOf(peer.id(), host.secret()),
                            null)
                    .link;
        } catch (IOException e) {
            throw new WeftException(ErrorClass.UNREACHABLE, peer + " has a malformed address", e);
        }
    }

    /**
     * Connects by the best transport that reaches a peer, or throws with the reason of each.
     *
     * @param existing a route that there is already, and that is returned if its transport is the best
     */
    public Route connect(Peer peer, Addresses addresses, Secret secret, @Nullable Route existing) {
        List<String> reasons = new ArrayList<>();
        for (Transport transport : usable) {
            String name = transport.name();
            boolean exists = existing != null && existing.transport.equals(name);
            if (!exists && givesWay(transport, addresses)) {
                continue;
            }
            try {
                if (!exists && name.equals(TcpTransport.NAME)) {
                    requireSameEncryption(addresses);
                }
                byte[] address = addresses.on(name);
                Route route = exists
                        ? requireNonNull(existing)
                        : new Route(name, transport.connect(peer.id(), address, secret));
                host.log().info("reaches " + peer + " by " + name);
                return route;
            } catch (IOException e) {
                reasons.add(name + " " + (isAllowed(name) ? "fails (" + ErrorHints.on(e) + ")" : exclusion()));
            }
        }
        reasons.addAll(lines(absent));
        throw new WeftException(
                ErrorClass.UNREACHABLE, "no transport reaches " + peer + ": " + String.join("; ", reasons));
    }

    /** The handshake would fail too, but only after the first send has returned. */
    private void requireSameEncryption(Addresses addresses) throws IOException {
        boolean theirs = addresses.has(Setting.ENCRYPT.name());
        if (theirs != host.settings().get(Setting.ENCRYPT)) {
            throw new IOException("it has " + Setting.ENCRYPT.name() + (theirs ? "=on" : "=off")
                    + ", and this side has " + host.settings().assignment(Setting.ENCRYPT));
        }
    }

    /** A worker outside a job learns only by and by how many peers it has. */
    private boolean givesWay(Transport transport, Addresses addresses) {
        return transport instanceof RcTransport rc
                && rc.isFull()
                && find(UdTransport.VERBS_NAME) != null
                && addresses.has(UdTransport.VERBS_NAME);
    }

    /** Connects by the transport that the peer has chosen. */
    public Route connectBy(String name, Peer peer, Addresses addresses, Secret secret) throws IOException {
        Transport transport = find(name);
        if (transport == null) {
            throw new IOException(absence(name));
        }
        return new Route(name, transport.connect(peer.id(), addresses.on(name), secret));
    }

    /** Leaves a peer with only the link of one transport. */
    public void keepOnly(String name, Peer peer) {
        for (Transport transport : open) {
            if (!transport.name().equals(name)) {
                transport.disconnect(peer.id());
            }
        }
    }

    void disconnect(long peer) {
        for (Transport transport : open) {
            transport.disconnect(peer);
        }
    }

    void abandon(long peer) {
        for (Transport transport : open) {
            transport.abandon(peer);
        }
    }

    /** Sockets cost a system call, so they are passed over while the rings have work, though not for long. */
    int poll() {
        int work = shm == null ? local.poll() : shm.poll() + local.poll();
        if (sockets.length > 0 && (work == 0 || ++busyPolls % BUSY_POLLS_PER_SOCKET_POLL == 0)) {
            work += pollSockets();
        }
        return work;
    }

    private int pollSockets() {
        int work = 0;
        for (Transport transport : sockets) {
            work += transport.poll();
        }
        return work;
    }

    void arm() {
        for (Transport transport : open) {
            transport.arm();
        }
    }

    void audit() {
        for (Transport transport : open) {
            transport.audit();
        }
    }

    public void close() {
        for (Transport transport : open) {
            transport.close();
        }
    }
}
