package io.weft.internal.transport.socket;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;

/** Names socket addresses for the user, without asking a name server. */
public final class SocketAddresses {
    private SocketAddresses() {}

    /** Returns an address as users write it, such as {@code 127.0.0.1:80} or {@code [::1]:80}. */
    public static String text(InetSocketAddress address) {
        String host = address.getHostString();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
    }

    /** Names an address of this machine together with its network interface. */
    public static String device(InetAddress address) {
        try {
            NetworkInterface device = NetworkInterface.getByInetAddress(address);
            return (device == null ? "no one interface" : device.getName()) + " (" + address.getHostAddress() + ")";
        } catch (SocketException e) {
            return address.getHostAddress();
        }
    }
}
