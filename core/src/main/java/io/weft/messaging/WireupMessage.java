package io.weft.messaging;

import io.weft.internal.tag.Addresses;
import io.weft.internal.util.Encoding;
import io.weft.internal.util.Secret;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;

/**
 * What each side of a new connection sends about itself. It contains no worker's secret, so a client that was accepted once cannot
 * bypass the listener later.
 *
 * @param transport the one that the sender has chosen
 * @param token the proof of the worker's secret when connecting by worker address, or else this connection's secret
 * @param receiver the other side's socket address as the sender sees it, if there is a listener
 */
@SuppressWarnings("ArrayRecordComponent")
record WireupMessage(
        long worker,
        String transport,
        Addresses addresses,
        Secret token,
        byte[] privateData,
        @Nullable InetSocketAddress receiver) {
    static WireupMessage decode(byte[] encoded) throws IOException {
        DataInputStream in = Encoding.reader(encoded);
        WireupMessage greeting = new WireupMessage(
                in.readLong(),
                in.readUTF(),
                Addresses.decode(Encoding.readField(in)),
                Secret.read(in),
                Encoding.readField(in),
                in.available() == 0
                        ? null
                        : new InetSocketAddress(
                                InetAddress.getByAddress(Encoding.readField(in)), in.readUnsignedShort()));
        if (greeting.privateData.length > ConnectionRequest.LARGEST_PRIVATE_DATA
                || !greeting.transport.matches("[a-z0-9_]{1,16}")) {
            throw new ProtocolException("its private data is too long, or it names no transport");
        }
        return greeting;
    }

    byte[] encode() {
        return Encoding.of(out -> {
            out.writeLong(worker);
            out.writeUTF(transport);
            Encoding.writeField(out, addresses.encode());
            out.write(token.bytes());
            Encoding.writeField(out, privateData);
            if (receiver != null) {
                Encoding.writeField(out, receiver.getAddress().getAddress());
                out.writeShort(receiver.getPort());
            }
        });
    }
}
