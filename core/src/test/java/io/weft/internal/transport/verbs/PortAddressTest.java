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

/** Soft-RoCE has no LIDs, so the addressing of InfiniBand is tested only here. */
class PortAddressTest {
    private static final PortAddress INFINIBAND = new PortAddress(0xFE80L << 48, 1, 0xBEEF, false, 5);
    private static final Port OWN = new Port(
            "mlx5_0",
            2,
            0,
            new PortAddress(0xFE80L << 48, 2, 7, false, 5),
            1 << 30,
            16,
            DeviceRegistration.Atomicity.DEVICE);

    private final MemorySegment path = VerbsHeader.Path.STRUCT.allocate(Arena.ofAuto());

    @Test
    void infiniBandGoesByTheLidWithNoGlobalRoute() throws IOException {
        PortAddress.read(
                        INFINIBAND.write(ByteBuffer.allocate(PortAddress.BYTES)).flip())
                .describePath(OWN, path);
        assertThat(List.of(
                        VerbsHeader.Path.LID.get(path),
                        VerbsHeader.Path.PORT.get(path),
                        VerbsHeader.Path.IS_GLOBAL.get(path)))
                .containsExactly(0xBEEFL, 2L, 0L);
        assertThat(OWN).hasToString("mlx5_0:2 (InfiniBand, LID 7, MTU 4096)");
    }

    @Test
    void aPortOnAnotherFabricOrSubnetIsOutOfReach() {
        assertThatThrownBy(() -> new PortAddress(0, 1, 0, true, 3).describePath(OWN, path))
                .hasMessage("its port is on RoCE, and mlx5_0:2 is on InfiniBand");
        assertThatThrownBy(() -> new PortAddress(1, 1, 1, false, 3).describePath(OWN, path))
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
