package io.weft.job;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.base.settings.Setting;
import io.weft.base.settings.Settings;
import io.weft.messaging.protocol.Engine;
import io.weft.transport.Transport;
import io.weft.transport.socket.Interfaces;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Fits the settings of transports and devices to the hosts that a job has. */
final class Network {
    private Network() {}

    /** Returns the settings to change: a job on one host stays on loopback, and one on several uses every device. */
    static Map<String, String> overrides(Job job, Settings settings) {
        return settings.get(Setting.NET_DEVICES).isAuto() != job.isNetworked()
                ? Map.of()
                : Map.of(Setting.NET_DEVICES.name(), job.isNetworked() ? "all" : "auto");
    }

    /** Throws if the open transports cannot connect the job. Otherwise rank 0 warns of what was asked for and is absent. */
    static void check(Job job, Engine engine, Settings asked) {
        List<String> open =
                engine.transports().list().stream().map(Transport::name).toList();
        boolean crossesHosts = open.contains("tcp") || open.contains("ud");
        boolean connected = crossesHosts
                || job.switchboard().capacity() >= job.size()
                || (job.hosts().isOnePlace() && open.contains("shm"));
        if (!connected) {
            throw new WeftException(
                    ErrorClass.UNREACHABLE,
                    "rank " + job.rank() + ": no transport reaches the ranks "
                            + (job.hosts().isOnePlace() ? "in other processes" : "on other hosts") + ": "
                            + String.join("; ", engine.transports().describe()));
        }
        if (job.rank() == 0) {
            warnOfAbsentees(engine, asked, open);
        }
    }

    private static void warnOfAbsentees(Engine engine, Settings asked, List<String> open) {
        List<String> absent = new ArrayList<>();
        asked.get(Setting.TLS).unbuilt().forEach(name -> absent.add("transport " + name));
        try {
            Interfaces.absent(asked.get(Setting.NET_DEVICES)).forEach(name -> absent.add("device " + name));
        } catch (SocketException e) {
            absent.add("list of devices (" + e.getMessage() + ")");
        }
        if (!absent.isEmpty()) {
            engine.log()
                    .warn("there is no " + String.join(" and no ", absent) + "; the job runs on "
                            + String.join(", ", open));
        }
    }
}
