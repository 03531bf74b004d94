package io.weft.transport.socket;

import io.weft.base.Encoding;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;

/** Turns a socket address into bytes and back. Neither way asks a name server. */
public final class SocketAddresses {
    private SocketAddresses() {}

    public static byte[] encode(InetSocketAddress address) {
        return Encoding.of(out -> {
            Encoding.writeField(out, address.getAddress().getAddress());
            out.writeShort(address.getPort());
        });
    }

    public static InetSocketAddress decode(byte[] encoded) throws IOException {
        DataInputStream in = Encoding.reader(encoded);
        return new InetSocketAddress(InetAddress.getByAddress(Encoding.readField(in)), in.readUnsignedShort());
    }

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
