package io.weft.internal.transport.verbs;

import io.weft.internal.transport.DeviceRegistration;

/**
 * A port that is up, and what its device can do.
 *
 * @param mostReads how many reads and atomics a queue pair may have under way, in either direction
 */
public record Port(
        String device,
        int number,
        int gidIndex,
        PortAddress address,
        long largestMessage,
        int mostReads,
        DeviceRegistration.Atomicity atomicity) {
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
