package io.weft.c.ucp;

import io.weft.c.C;
import io.weft.internal.ucp.StatusException;
import io.weft.internal.ucp.UcsStatus;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteOrder;

/**
 * Reads and writes a {@code struct sockaddr}.
 *
 * <pre>
 *  AF_INET:16  | port:16 | address:32
 *  AF_INET6:16 | port:16 | flow:32 | address:128 | scope:32           the port and the address are big-endian
 * </pre>
 */
final class SocketAddresses {
    private static final ValueLayout.OfChar PORT_LAYOUT =
            ValueLayout.JAVA_CHAR_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    private static final long PORT = 2;
    private static final long ADDRESS_4 = 4;
    private static final long ADDRESS_6 = 8;
    private static final long SCOPE = 24;

    private SocketAddresses() {}

    static InetSocketAddress read(long pointer) {
        MemorySegment struct = C.MEMORY.asSlice(C.checked(pointer));
        int family = struct.get(ValueLayout.JAVA_SHORT_UNALIGNED, 0);
        if (family != Constants.AF_INET && family != Constants.AF_INET6) {
            throw Errors.invalid("the address family " + family + " is neither AF_INET nor AF_INET6");
        }
        boolean six = family == Constants.AF_INET6;
        byte[] host = (six ? struct.asSlice(ADDRESS_6, SCOPE - ADDRESS_6) : struct.asSlice(ADDRESS_4, Integer.BYTES))
                .toArray(ValueLayout.JAVA_BYTE);
        int scope = six ? struct.get(ValueLayout.JAVA_INT_UNALIGNED, SCOPE) : 0;
        try {
            return new InetSocketAddress(
                    scope == 0 ? InetAddress.getByAddress(host) : Inet6Address.getByAddress(null, host, scope),
                    struct.get(PORT_LAYOUT, PORT));
        } catch (UnknownHostException e) {
            throw new StatusException(UcsStatus.INVALID_ADDR, e);
        }
    }

    static void write(InetSocketAddress address, MemorySegment struct) {
        boolean six = address.getAddress() instanceof Inet6Address;
        struct.fill((byte) 0);
        struct.set(ValueLayout.JAVA_SHORT_UNALIGNED, 0, (short) (six ? Constants.AF_INET6 : Constants.AF_INET));
        struct.set(PORT_LAYOUT, PORT, (char) address.getPort());
        struct.asSlice(six ? ADDRESS_6 : ADDRESS_4)
                .copyFrom(MemorySegment.ofArray(address.getAddress().getAddress()));
        if (address.getAddress() instanceof Inet6Address scoped) {
            struct.set(ValueLayout.JAVA_INT_UNALIGNED, SCOPE, scoped.getScopeId());
        }
    }
}
