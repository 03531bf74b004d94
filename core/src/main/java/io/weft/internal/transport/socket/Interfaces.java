package io.weft.internal.transport.socket;

import io.weft.internal.config.DeviceSelection;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.transport.NoDeviceException;
import io.weft.internal.util.Encoding;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The addresses at which a socket transport listens. A host with several offers them all, since only the client can find out which it reaches.
 *
 * <pre>
 *  port:16 | (length:16 | address) for each
 * </pre>
 */
public final class Interfaces {
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
    private static final int MOST_OFFERED = 128;

    /** What every IPv6 path carries. */
    private static final int SAFE_MTU = 1280;

    private final List<InetAddress> offered;

    private record Device(String name, InetAddress address, int prefixBits) {
        @Override
        public String toString() {
            return name + " (" + address.getHostAddress() + ")";
        }
    }

    private Interfaces(List<InetAddress> offered) {
        this.offered = offered;
    }

    /** Throws with the list of devices if the settings allow none of them. */
    public static Interfaces choose(Settings settings) throws IOException {
        Optional<InetAddress> given = settings.get(Setting.IP_ADDRESS);
        DeviceSelection selection = settings.get(Setting.NET_DEVICES);
        if (given.isPresent() || selection.isAuto()) {
            return new Interfaces(List.of(given.orElse(LOOPBACK)));
        }
        List<InetAddress> allowed = devices().stream()
                .filter(device -> selection.allows(device.name, device.address))
                .map(Device::address)
                .limit(MOST_OFFERED)
                .toList();
        if (allowed.isEmpty() && !selection.names().isEmpty()) {
            throw new NoDeviceException(
                    settings.assignment(Setting.NET_DEVICES) + " allows none of " + describeDevices());
        }
        return new Interfaces(allowed.isEmpty() ? List.of(LOOPBACK) : allowed);
    }

    /** Returns the names that a selection asks for and this host does not have. */
    public static List<String> absent(DeviceSelection selection) throws SocketException {
        if (selection.excludes() || selection.isAuto()) {
            return List.of();
        }
        List<Device> devices = devices();
        return selection.names().stream()
                .filter(name -> devices.stream()
                        .noneMatch(device -> DeviceSelection.matches(name, device.name, device.address)))
                .toList();
    }

    private static String describeDevices() throws SocketException {
        return devices().stream().map(Device::toString).collect(Collectors.joining(", "));
    }

    /** A link-local address would need the client to know which of its own devices to use. */
    private static List<Device> devices() throws SocketException {
        List<Device> devices = new ArrayList<>();
        for (NetworkInterface each : NetworkInterface.networkInterfaces().toList()) {
            if (each.isUp()) {
                each.getInterfaceAddresses().stream()
                        .filter(address -> !address.getAddress().isLinkLocalAddress())
                        .forEach(address -> devices.add(
                                new Device(each.getName(), address.getAddress(), address.getNetworkPrefixLength())));
            }
        }
        devices.sort(Comparator.comparing((Device device) -> !(device.address instanceof Inet4Address))
                .thenComparing(Device::name));
        return devices;
    }

    /** Returns what to bind a socket to, with any port. */
    public InetSocketAddress binding() {
        return offered.size() == 1 ? new InetSocketAddress(offered.getFirst(), 0) : new InetSocketAddress(0);
    }

    public int leastMtu() throws SocketException {
        int least = Integer.MAX_VALUE;
        for (InetAddress address : offered) {
            NetworkInterface device = NetworkInterface.getByInetAddress(address);
            least = Math.min(least, device == null ? SAFE_MTU : device.getMTU());
        }
        return least;
    }

    public byte[] encode(int port) {
        return Encoding.of(out -> {
            out.writeShort(port);
            for (InetAddress address : offered) {
                Encoding.writeField(out, address.getAddress());
            }
        });
    }

    /**
     * Returns a peer's addresses, those on a subnet of this host first. One that this host has too is left out unless the
     * peer is on this host: it is a private bridge, as container engines make on every host.
     */
    public static List<InetSocketAddress> candidates(byte[] encoded) throws IOException {
        DataInputStream in = Encoding.reader(encoded);
        int port = in.readUnsignedShort();
        List<InetAddress> theirs = new ArrayList<>();
        do {
            theirs.add(InetAddress.getByAddress(Encoding.readField(in)));
        } while (in.available() > 0 && theirs.size() < MOST_OFFERED);
        if (theirs.size() > 1) {
            List<Device> devices = devices();
            List<InetAddress> own = devices.stream().map(Device::address).toList();
            if (!own.containsAll(theirs)) {
                theirs.removeAll(own);
            }
            theirs.sort(Comparator.comparing(address -> devices.stream()
                    .noneMatch(device -> DeviceSelection.shareSubnet(device.address, address, device.prefixBits))));
        }
        return theirs.stream()
                .map(address -> new InetSocketAddress(address, port))
                .toList();
    }

    @Override
    public String toString() {
        return offered.stream().map(SocketAddresses::device).collect(Collectors.joining(", "));
    }
}
