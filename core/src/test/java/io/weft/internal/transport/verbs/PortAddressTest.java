package io.weft.internal.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.internal.transport.DeviceRegistration;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Soft-RoCE has no LIDs, so the addressing of InfiniBand is tested only here. */
class PortAddressTest {
    private static final PortAddress INFINIBAND = infiniBand(0xFFFF, false);
    private static final Port OWN = own(0xFFFF, false);

    private final MemorySegment path = VerbsHeader.Path.STRUCT.allocate(Arena.ofAuto());

    private static PortAddress infiniBand(int partitionKey, boolean global) {
        return new PortAddress(0xFE80L << 48, 1, 0xBEEF, partitionKey, false, global, 5);
    }

    private static Port own(int partitionKey, boolean global) {
        PortAddress address = new PortAddress(0xFE80L << 48, 2, 7, partitionKey, false, global, 5);
        return new Port("mlx5_0", 2, 0, 0, 3, 96, address, 100_000, 1 << 30, 16, DeviceRegistration.Atomicity.DEVICE);
    }

    private static PortAddress sent(PortAddress address) throws IOException {
        return PortAddress.read(
                address.write(ByteBuffer.allocate(PortAddress.BYTES)).flip());
    }

    @ParameterizedTest
    @CsvSource({"true, false", "false, true"})
    void aGlobalRouteIsUsedIfEitherPortRequiresOne(boolean here, boolean there) throws IOException {
        sent(infiniBand(0xFFFF, there)).describePath(own(0xFFFF, here), path);
        assertThat(List.of(
                        VerbsHeader.Path.IS_GLOBAL.get(path),
                        VerbsHeader.Path.LID.get(path),
                        VerbsHeader.Path.TRAFFIC_CLASS.get(path),
                        VerbsHeader.Path.GID.in(path).asByteBuffer().getLong(Long.BYTES)))
                .containsExactly(1L, 0xBEEFL, 96L, 1L);
    }

    @Test
    void portsNeedOnePartitionOfWhichOneIsAFullMember() throws IOException {
        sent(infiniBand(0x0002, false)).describePath(own(0x8002, false), path);
        assertThatThrownBy(() -> sent(infiniBand(0x8003, false)).describePath(own(0x8002, false), path))
                .hasMessage("its partition key 0x8003 does not go with 0x8002 of mlx5_0:2");
        assertThatThrownBy(() -> sent(infiniBand(0x0002, false)).describePath(own(0x0002, false), path))
                .hasMessageContaining("partition key");
    }

    @Test
    void infiniBandGoesByTheLidWithNoGlobalRoute() throws IOException {
        sent(INFINIBAND).describePath(OWN, path);
        assertThat(List.of(
                        VerbsHeader.Path.LID.get(path),
                        VerbsHeader.Path.PORT.get(path),
                        VerbsHeader.Path.SERVICE_LEVEL.get(path),
                        VerbsHeader.Path.IS_GLOBAL.get(path)))
                .containsExactly(0xBEEFL, 2L, 3L, 0L);
        assertThat(OWN).hasToString("mlx5_0:2 (InfiniBand, LID 7, MTU 4096)");
    }

    @Test
    void aPortOnAnotherFabricOrSubnetIsOutOfReach() {
        assertThatThrownBy(() -> new PortAddress(0, 1, 0, 0xFFFF, true, true, 3).describePath(OWN, path))
                .hasMessage("its port is on RoCE, and mlx5_0:2 is on InfiniBand");
        assertThatThrownBy(() -> new PortAddress(1, 1, 1, 0xFFFF, false, false, 3).describePath(OWN, path))
                .hasMessageContaining("another InfiniBand subnet");
    }

    @Test
    void aMalformedAddressIsRefused() {
        assertThatThrownBy(() -> PortAddress.read(ByteBuffer.allocate(PortAddress.BYTES - 1)))
                .hasMessageContaining("cut short");
        assertThatThrownBy(() -> PortAddress.read(ByteBuffer.allocate(PortAddress.BYTES)))
                .hasMessageContaining("MTU");
    }
}
