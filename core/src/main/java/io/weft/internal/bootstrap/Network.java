package io.weft.internal.bootstrap;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.config.DeviceSelection;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.config.TransportSelection;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.transport.NoDeviceException;
import io.weft.internal.transport.Transport;
import io.weft.internal.transport.local.LocalTransport;
import io.weft.internal.transport.rc.RcTransport;
import io.weft.internal.transport.shm.ShmTransport;
import io.weft.internal.transport.socket.Interfaces;
import io.weft.internal.transport.tcp.TcpTransport;
import io.weft.internal.transport.ud.UdTransport;
import io.weft.internal.transport.verbs.Ports;
import java.io.IOException;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;

/** Fits the settings of transports and devices to the hosts that a job has. */
public final class Network {
    private Network() {}

    /** Returns where a rank listens for control connections. A job that is confined to RDMA ports still needs IP for those. */
    public static Interfaces forControl(Job job, Settings settings) throws IOException {
        try {
            return Interfaces.choose(fit(job, settings));
        } catch (NoDeviceException e) {
            return Interfaces.choose(settings.with(Setting.NET_DEVICES, DeviceSelection.ALL));
        }
    }

    /**
     * Returns the settings that the job runs with. A job on one host stays on loopback, and off the fabric unless it is sent there. One
     * on several hosts uses every device.
     */
    static Settings fit(Job job, Settings settings) {
        Settings fitted = settings;
        if (settings.get(Setting.NET_DEVICES).isAuto() == job.isNetworked()) {
            fitted = fitted.with(Setting.NET_DEVICES, job.isNetworked() ? DeviceSelection.ALL : DeviceSelection.AUTO);
        }
        if (!job.isNetworked()) {
            TransportSelection transports = settings.get(Setting.TLS);
            if (!transports.insistsOnRdma()
                    && (transports.allows(ShmTransport.NAME) || transports.allows(TcpTransport.NAME))) {
                fitted = fitted.with(Setting.RDMA_DEVICES, DeviceSelection.NONE);
            } else if (settings.get(Setting.RDMA_DEVICES).isAuto()) {
                fitted = fitted.with(Setting.RDMA_DEVICES, settings.get(Setting.NET_DEVICES));
            }
        }
        if (job.size() - 1 > settings.get(Setting.RC_MAX_PEERS)) {
            fitted = fitted.with(Setting.RC_MAX_PEERS, 0L);
        }
        return fitted;
    }

    /**
     * Throws if the open transports cannot connect the job. Otherwise rank 0 warns of requested transports and devices
     * that are missing.
     */
    static void check(Job job, TagEngine engine, Settings asked) {
        List<String> open =
                engine.transports().list().stream().map(Transport::name).toList();
        boolean crossesHosts =
                open.stream().anyMatch(name -> !name.equals(LocalTransport.NAME) && !name.equals(ShmTransport.NAME));
        boolean connected = crossesHosts
                || job.registry().capacity() >= job.size()
                || (job.hosts().isOnePlace() && open.contains(ShmTransport.NAME));
        if (!connected) {
            throw new WeftException(
                    ErrorClass.UNREACHABLE,
                    "rank " + job.rank() + ": no transport reaches the ranks "
                            + (job.hosts().isOnePlace() ? "in other processes" : "on other hosts") + ": "
                            + String.join("; ", engine.transports().describe()));
        }
        if (job.rank() == 0) {
            warnOfMissing(engine, asked, open);
        }
    }

    private static void warnOfMissing(TagEngine engine, Settings asked, List<String> open) {
        List<String> absent = new ArrayList<>();
        TransportSelection transports = asked.get(Setting.TLS);
        String wanted = transports.allows(RcTransport.NAME) ? RcTransport.NAME : UdTransport.VERBS_NAME;
        boolean lacksRdma = transports.insistsOnRdma()
                && engine.transports().reachesProcesses()
                && !open.contains(RcTransport.NAME)
                && !open.contains(UdTransport.VERBS_NAME);
        if (lacksRdma) {
            absent.add("transport " + wanted);
        }
        try {
            for (String name : Interfaces.absent(asked.get(Setting.NET_DEVICES))) {
                if (!Ports.exists(name)) {
                    absent.add("device " + name);
                }
            }
        } catch (SocketException e) {
            absent.add("list of devices (" + e.getMessage() + ")");
        }
        if (!absent.isEmpty()) {
            engine.log()
                    .warn("there is no " + String.join(" and no ", absent) + "; the job runs on "
                            + String.join(", ", open)
                            + (lacksRdma ? ", since " + engine.transports().absence(wanted) : ""));
        }
    }
}
