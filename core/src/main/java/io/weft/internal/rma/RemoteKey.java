package io.weft.internal.rma;

import io.weft.internal.util.Encoding;
import io.weft.internal.util.Version;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ProtocolException;

/**
 * What a peer needs to use a region.
 *
 * <pre>
 *  magic:32 | wire version:32 | owner:64 | region:64 | bytes:64 | writable:8 | device atomics:8 | transport | its key to the shared memory
 * </pre>
 *
 * @param owner the identity of the engine that has the region
 * @param region a random number, so that it cannot be guessed
 * @param deviceAtomics whether 64-bit atomics must go through the owner's device, even where the memory is mapped
 * @param transport the one that can map the memory, or the empty string
 */
@SuppressWarnings("ArrayRecordComponent")
public record RemoteKey(
        long owner, long region, long bytes, boolean writable, boolean deviceAtomics, String transport, byte[] shared) {
    private static final int MAGIC = 0x574B4559;

    public static RemoteKey decode(byte[] packed) throws IOException {
        DataInputStream in = Encoding.reader(packed);
        if (in.readInt() != MAGIC) {
            throw new ProtocolException("it does not begin as a key does");
        }
        Version.requireWire(in.readInt(), "its maker");
        RemoteKey key = new RemoteKey(
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readBoolean(),
                in.readBoolean(),
                in.readUTF(),
                Encoding.readField(in));
        if (key.bytes < 0 || key.region == 0) {
            throw new ProtocolException("it describes no memory");
        }
        return key;
    }

    public byte[] encode() {
        return Encoding.of(out -> {
            out.writeInt(MAGIC);
            out.writeInt(Version.WIRE);
            out.writeLong(owner);
            out.writeLong(region);
            out.writeLong(bytes);
            out.writeBoolean(writable);
            out.writeBoolean(deviceAtomics);
            out.writeUTF(transport);
            Encoding.writeField(out, shared);
        });
    }
}
