package io.weft.messaging;

import io.weft.internal.tag.Addresses;
import io.weft.internal.util.Encoding;
import io.weft.internal.util.Secret;
import io.weft.internal.util.Version;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ProtocolException;

/**
 * Everything that is needed to connect to a worker, including the secret that authorizes it.
 *
 * <pre>
 *  magic:32 | wire version:32 | worker:64 | secret:256 | the addresses of its transports
 * </pre>
 */
record WorkerAddress(long worker, Secret secret, Addresses transports) {
    private static final int MAGIC = 0x57414444;

    static WorkerAddress decode(byte[] encoded) throws IOException {
        DataInputStream in = Encoding.reader(encoded);
        if (in.readInt() != MAGIC) {
            throw new ProtocolException("it does not begin as an address does");
        }
        Version.requireWire(in.readInt(), "its worker");
        return new WorkerAddress(in.readLong(), Secret.read(in), Addresses.decode(Encoding.readField(in)));
    }

    byte[] encode() {
        return Encoding.of(out -> {
            out.writeInt(MAGIC);
            out.writeInt(Version.WIRE);
            out.writeLong(worker);
            out.write(secret.bytes());
            Encoding.writeField(out, transports.encode());
        });
    }
}
