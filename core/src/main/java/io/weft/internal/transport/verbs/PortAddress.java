package io.weft.internal.transport.verbs;

import static io.weft.internal.transport.verbs.VerbsHeader.IBV_MTU_256;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_MTU_4096;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;

/**
 * Where a port is on its fabric. InfiniBand goes by the LID, and RoCE by the GID.
 *
 * <pre>
 *  gid:128 | lid:16 | partition key:16 | ethernet:8 | global:8 | mtu:8          in network byte order
 * </pre>
 *
 * @param subnet the first half of the GID
 * @param global whether packets to and from the port need a global route header, as on RoCE or for a virtual function
 * @param mtu a value of {@code enum ibv_mtu}
 */
public record PortAddress(
        long subnet, long guid, int lid, int partitionKey, boolean ethernet, boolean global, int mtu) {
    public static final int BYTES = 23;

    private static final int SMALLEST_MTU_BYTES = 256;
    private static final int MOST_HOPS = 255;

    public static PortAddress read(ByteBuffer in) throws ProtocolException {
        if (in.remaining() < BYTES) {
            throw new ProtocolException("the address of its port is cut short");
        }
        PortAddress address = new PortAddress(
                in.getLong(), in.getLong(), in.getChar(), in.getChar(), in.get() != 0, in.get() != 0, in.get());
        if (address.mtu < IBV_MTU_256 || address.mtu > IBV_MTU_4096) {
            throw new ProtocolException("the address of its port has no valid MTU");
        }
        return address;
    }

    public ByteBuffer write(ByteBuffer out) {
        return out.putLong(subnet)
                .putLong(guid)
                .putChar((char) lid)
                .putChar((char) partitionKey)
                .put((byte) (ethernet ? 1 : 0))
                .put((byte) (global ? 1 : 0))
                .put((byte) mtu);
    }

    public int mtuBytes() {
        return SMALLEST_MTU_BYTES << (mtu - IBV_MTU_256);
    }

    /** Fills a {@code struct ibv_ah_attr} with the route to this port, or throws if there is none. */
    void describePath(Port from, MemorySegment path) throws IOException {
        if (ethernet != from.address().ethernet) {
            throw new IOException("its port is on " + fabric() + ", and " + from.name() + " is on "
                    + from.address().fabric());
        }
        if (!ethernet && subnet != from.address().subnet) {
            throw new IOException("its port is in another InfiniBand subnet than " + from.name());
        }
        if (!Partition.connects(partitionKey, from.address().partitionKey)) {
            throw new IOException("its partition key 0x%04x does not go with 0x%04x of %s"
                    .formatted(partitionKey, from.address().partitionKey, from.name()));
        }
        VerbsHeader.Path.PORT.set(path, from.number());
        VerbsHeader.Path.LID.set(path, lid);
        VerbsHeader.Path.SERVICE_LEVEL.set(path, from.serviceLevel());
        if (global || from.address().global) {
            VerbsHeader.Path.IS_GLOBAL.set(path, 1);
            VerbsHeader.Path.GID.in(path).asByteBuffer().putLong(subnet).putLong(guid);
            VerbsHeader.Path.OWN_GID_INDEX.set(path, from.gidIndex());
            VerbsHeader.Path.HOP_LIMIT.set(path, MOST_HOPS);
            VerbsHeader.Path.TRAFFIC_CLASS.set(path, from.trafficClass());
        }
    }

    String fabric() {
        return ethernet ? "RoCE" : "InfiniBand";
    }

    /** Returns a GID of RoCE as the IP address that it is. */
    InetAddress gid() {
        try {
            return InetAddress.getByAddress(ByteBuffer.allocate(2 * Long.BYTES)
                    .putLong(subnet)
                    .putLong(guid)
                    .array());
        } catch (UnknownHostException e) {
            throw new IllegalStateException("16 bytes are an address", e);
        }
    }
}
