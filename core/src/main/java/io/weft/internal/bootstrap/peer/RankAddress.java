package io.weft.internal.bootstrap.peer;

import io.weft.internal.bootstrap.launcher.Packer;
import io.weft.internal.bootstrap.launcher.Unpacker;
import java.io.IOException;

/** What a rank with a {@link PeerMonitor} publishes: the address of its transports, and that of its monitor. */
@SuppressWarnings("ArrayRecordComponent")
public record RankAddress(byte[] transports, byte[] monitor) {
    public static RankAddress decode(byte[] bytes) throws IOException {
        Unpacker in = new Unpacker(bytes);
        return new RankAddress(in.readBytes(), in.readBytes());
    }

    public byte[] encode() {
        return new Packer().add(transports, monitor).toBytes();
    }
}
