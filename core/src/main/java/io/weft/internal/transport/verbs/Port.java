package io.weft.internal.transport.verbs;

import io.weft.internal.transport.DeviceRegistration;
import java.util.Comparator;

/**
 * A port that is up, and what its device can do.
 *
 * @param partitionIndex where the key of its address is in its table of partition keys
 * @param megabits its nominal rate in a second
 * @param mostReads how many reads and atomics a queue pair may have under way, in either direction
 */
public record Port(
        String device,
        int number,
        int gidIndex,
        int partitionIndex,
        int serviceLevel,
        int trafficClass,
        PortAddress address,
        int megabits,
        long largestMessage,
        int mostReads,
        DeviceRegistration.Atomicity atomicity) {
    /** The fastest comes first, and of equally fast ones the first by name. */
    static final Comparator<Port> PREFERENCE =
            Comparator.comparingInt(Port::megabits).reversed().thenComparing(Port::name);

    /** Returns the rate for the codes in {@code active_width} and {@code active_speed}. The kernel reports XDR there as NDR. */
    static int megabitsOf(int width, int speed) {
        int lanes = switch (width) {
            case 2 -> 4;
            case 4 -> 8;
            case 8 -> 12;
            case 16 -> 2;
            default -> 1;
        };
        int perLane = switch (speed) {
            case 2 -> 5_000;
            case 4, 8 -> 10_000;
            case 16 -> 14_000;
            case 32 -> 25_000;
            case 64 -> 50_000;
            case 128 -> 100_000;
            default -> 2_500;
        };
        return lanes * perLane;
    }

    /** Returns the name by which {@code UCX_NET_DEVICES} selects it. */
    public String name() {
        return device + ":" + number;
    }

    @Override
    public String toString() {
        String place = address.ethernet()
                ? "GID " + gidIndex + " is " + address.gid().getHostAddress()
                : "LID " + address.lid();
        return name() + " (" + address.fabric() + ", " + place + ", MTU " + address.mtuBytes() + ")";
    }
}
