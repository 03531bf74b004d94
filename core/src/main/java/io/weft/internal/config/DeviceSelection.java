package io.weft.internal.config;

import java.math.BigInteger;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.List;

/** The network devices that a value of {@code UCX_NET_DEVICES} allows. A name is a device's, or a subnet such as 10.1.0.0/16. */
public record DeviceSelection(List<String> names, boolean excludes) {
    public static final DeviceSelection AUTO = new DeviceSelection(List.of(), false);
    public static final DeviceSelection ALL = new DeviceSelection(List.of(), true);
    public static final DeviceSelection NONE = new DeviceSelection(List.of("none"), false);

    static DeviceSelection parse(String text) {
        if (text.equals("auto") || text.equals("all")) {
            return text.equals("all") ? ALL : AUTO;
        }
        boolean excludes = text.startsWith("^");
        List<String> names = Arrays.stream(text.substring(excludes ? 1 : 0).split(",", -1))
                .map(String::strip)
                .toList();
        for (String name : names) {
            if (name.isEmpty()) {
                throw new IllegalArgumentException(text);
            }
            boolean _ = matches(name, "", InetAddress.getLoopbackAddress());
        }
        return new DeviceSelection(names, excludes);
    }

    /** Tells whether the user has made no choice. */
    public boolean isAuto() {
        return names.isEmpty() && !excludes;
    }

    /** Tells whether the user has ruled out every device. */
    public boolean isNone() {
        return !excludes && names.equals(NONE.names);
    }

    /** Returns the selection as a user writes it. */
    @Override
    public String toString() {
        if (names.isEmpty()) {
            return excludes ? "all" : "auto";
        }
        return (excludes ? "^" : "") + String.join(",", names);
    }

    /** Loopback is allowed only by name, since no other host can use it. */
    public boolean allows(String device, InetAddress address) {
        boolean named = names.stream().anyMatch(name -> matches(name, device, address));
        return excludes ? !named && !address.isLoopbackAddress() : named;
    }

    /** An RDMA port is named as {@code mlx5_0:1}, or by its device alone. */
    public boolean allowsPort(String device, int port) {
        return isAuto() || (names.contains(device) || names.contains(device + ":" + port)) != excludes;
    }

    public static boolean matches(String name, String device, InetAddress address) {
        String[] subnet = name.split("/", 2);
        return subnet.length == 1
                ? name.equals(device)
                : shareSubnet(InetAddress.ofLiteral(subnet[0]), address, Integer.parseUnsignedInt(subnet[1]));
    }

    public static boolean shareSubnet(InetAddress one, InetAddress other, int prefixBits) {
        byte[] bytes = one.getAddress();
        BigInteger difference = new BigInteger(1, bytes).xor(new BigInteger(1, other.getAddress()));
        return bytes.length == other.getAddress().length
                && difference.bitLength() <= bytes.length * Byte.SIZE - prefixBits;
    }
}
