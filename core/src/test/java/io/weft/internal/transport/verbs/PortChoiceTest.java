package io.weft.internal.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.internal.transport.DeviceRegistration;
import java.io.IOException;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Soft-RoCE has one speed and one partition, so these choices are tested only here. */
class PortChoiceTest {
    private static Port port(String device, int megabits) {
        PortAddress address = new PortAddress(0, 1, 1, 0xFFFF, false, false, 5);
        return new Port(device, 1, 0, 0, 0, 0, address, megabits, 1 << 30, 16, DeviceRegistration.Atomicity.DEVICE);
    }

    @Test
    void theFastestPortWinsAndThenTheFirstByName() {
        assertThat(Stream.of(port("mlx5_3", 200_000), port("mlx5_0", 25_000), port("mlx5_2", 200_000))
                        .sorted(Port.PREFERENCE)
                        .map(Port::device))
                .containsExactly("mlx5_2", "mlx5_3", "mlx5_0");
    }

    @ParameterizedTest
    @CsvSource({
        "1x SDR, 1, 1, 2500",
        "8x DDR, 4, 2, 40000",
        "12x QDR, 8, 4, 120000",
        "4x FDR10, 2, 8, 40000",
        "4x FDR, 2, 16, 56000",
        "4x EDR, 2, 32, 100000",
        "2x HDR, 16, 64, 100000",
        "4x NDR, 2, 128, 400000"
    })
    void theRateIsThatOfAllLanes(String link, int width, int speed, int megabits) {
        assertThat(Port.megabitsOf(width, speed)).as(link).isEqualTo(megabits);
    }

    @ParameterizedTest
    @CsvSource({
        "ffff 8002, , 0",
        "7fff 0 8002 8003, , 2",
        "8000 7fff 0002, , 1",
        "ffff 0002 8002, 0x2, 2",
        "ffff 0002, 0x8002, 1",
        "ffff 8002, 0x3, -1",
        "0 8000, , -1"
    })
    void aFullMembershipIsPreferredAndAnEmptyEntrySkipped(String table, Integer wanted, int index) throws IOException {
        String[] keys = table.split(" ", -1);
        assertThat(Partition.find(
                                at -> Integer.parseInt(keys[at], 16),
                                keys.length,
                                wanted == null ? OptionalInt.empty() : OptionalInt.of(wanted))
                        .map(Partition::index)
                        .orElse(-1))
                .isEqualTo(index);
    }
}
