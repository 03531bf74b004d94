package io.weft.internal.tag;

import io.weft.internal.transport.local.LocalTransport;
import io.weft.internal.transport.shm.ShmTransport;
import io.weft.internal.transport.tcp.TcpTransport;
import io.weft.internal.util.Encoding;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** An engine's address on each of its transports, by their names. */
public record Addresses(Map<String, byte[]> byTransport) {
    public static Addresses decode(byte[] encoded) throws IOException {
        Map<String, byte[]> addresses = new LinkedHashMap<>();
        DataInputStream in = Encoding.reader(encoded);
        while (in.available() > 0) {
            addresses.put(in.readUTF(), Encoding.readField(in));
        }
        return new Addresses(addresses);
    }

    public byte[] encode() {
        return Encoding.of(out -> {
            for (Map.Entry<String, byte[]> address : byTransport.entrySet()) {
                out.writeUTF(address.getKey());
                Encoding.writeField(out, address.getValue());
            }
        });
    }

    /** Leaves out the transports that would cross a network in the clear. */
    public Addresses confidential() {
        Map<String, byte[]> kept = new LinkedHashMap<>(byTransport);
        kept.keySet().removeIf(transport -> !isConfidential(transport));
        return new Addresses(kept);
    }

    /** Tells whether a transport stays on its host, or can be encrypted. */
    static boolean isConfidential(String transport) {
        return Set.of(LocalTransport.NAME, ShmTransport.NAME, TcpTransport.NAME).contains(transport);
    }

    public boolean has(String transport) {
        return byTransport.containsKey(transport);
    }

    byte[] on(String transport) throws IOException {
        byte[] address = byTransport.get(transport);
        if (address == null) {
            throw new IOException("it has no " + transport);
        }
        return address;
    }
}
