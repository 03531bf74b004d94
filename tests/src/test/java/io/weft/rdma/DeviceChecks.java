package io.weft.rdma;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.internal.config.Settings;
import io.weft.internal.transport.verbs.CompletionQueue;
import io.weft.internal.transport.verbs.Device;
import io.weft.internal.transport.verbs.Handle;
import io.weft.internal.transport.verbs.Ports;
import io.weft.internal.transport.verbs.QueuePair;
import io.weft.internal.transport.verbs.Slot;
import io.weft.internal.transport.verbs.VerbsHeader;
import io.weft.memory.Buf;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Worker;
import io.weft.testing.Command;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Choosing a port, and what happens when there is none or it fails. */
class DeviceChecks extends Guest {
    @Test
    void aPortThatIsUpIsChosenWithItsAddressOfIpv4() {
        assertThat(workers.make().describe())
                .contains(
                        "transport rc is open: rxe0:1 (RoCE, GID 1 is 10.8.0.1, MTU 1024)",
                        "connection manager rdmacm is open: any address of an RDMA device");
        assertThat(Ports.describe(Settings.read(Map.of())))
                .containsExactly(
                        "RDMA port rxe0:1 (RoCE, GID 1 is 10.8.0.1, MTU 1024) is up at 2.5 Gb/s",
                        "RDMA port rxe1:1 is down");
    }

    /** A datagram of RoCE v2 arrives behind its IPv4 header, which fills the second half of the routing bytes. */
    @ParameterizedTest
    @CsvSource({"auto, 106", "96, 96"})
    void packetsCarryTheTrafficClass(String value, byte expected) throws IOException {
        Map<String, String> variables = Map.of("UCX_IB_TRAFFIC_CLASS", value, "UCX_IB_SL", "3", "UCX_IB_PKEY", "0x2");
        Device device = Device.open(new Settings(Map.of(), Map.of(), variables), opened -> opened);
        try {
            CompletionQueue received = new CompletionQueue(device, 1);
            QueuePair pair = QueuePair.forDatagrams(device, 1, 1, new CompletionQueue(device, 1), received);
            List<Slot> slots = device.newSlots(2, 64);
            pair.postReceive(slots.getFirst(), 0);
            Handle path = device.newAddressHandle(device.port().address());
            pair.post(
                    device.request(VerbsHeader.IBV_WR_SEND)
                            .local(slots.getLast(), 8)
                            .to(path, pair.number()),
                    0);
            eventually(received::next);
            assertThat(slots.getFirst().memory.asByteBuffer().get(QueuePair.ROUTING_BYTES / 2 + 1))
                    .isEqualTo(expected);
        } finally {
            device.close();
        }
    }

    @Test
    void aCompletionQueueGrows() throws IOException {
        Device device = Device.open(Settings.read(Map.of()), opened -> opened);
        try {
            new CompletionQueue(device, 1).ensureDepth(9000);
            assertThat(Command.of("/usr/bin/rdma", "resource", "show", "cq")
                            .run()
                            .succeeded())
                    .contains("cqe 16383 ");
        } finally {
            device.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"rc", "ud_verbs"})
    void noTransportNeedsASharedReceiveQueue(String transport) {
        pass(
                connect("tls", transport),
                filled(Arena.ofAuto(), 1, 5000),
                Arena.ofAuto().allocate(5000));
        assertThat(pairs()).isPositive();
        assertThat(Counters.resources("srq", Set.of())).isEmpty();
    }

    @Test
    void anotherGidCanBeSet() {
        Endpoint endpoint = connect("tls", "rc", "ib_gid_index", "2");
        assertThat(client.describe()).anyMatch(line -> line.contains("GID 2 is fd08:"));
        pass(endpoint, filled(Arena.ofAuto(), 1, 5000), Arena.ofAuto().allocate(5000));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "net_devices | rxe1:1,lo | rxe0:1 is excluded by net_devices=rxe1:1,lo, rxe1:1 is down",
                "rdma_devices | ^rxe0 | rxe0:1 is excluded by rdma_devices=^rxe0",
                "ib_gid_index | 9 | rxe0:1 has no GID for ib_gid_index=9",
                "verbs_library | libnone.so | libnone.so cannot be loaded",
                "verbs_library | libm.so.6 | the library is too old"
            })
    void withoutAPortThereIsAReasonAndTcp(String setting, String value, String reason) {
        assertThat(workers.make("log_level", "error", setting, value).describe())
                .anyMatch(line -> line.startsWith("transport rc is absent (" + reason));
        assertThat(Founding.clientAndServer(Map.of("tls", "rc,tcp", "log_level", "error", setting, value), ADDRESS))
                .isEqualTo("tcp");
    }

    @Test
    void rdmaIsPreferredOverTcpWithEachPeerThatHasIt() {
        Worker worker = workers.make("tls", "^sm");
        assertThat(transportTo(worker, workers.make("tls", "rc,tcp"))).isEqualTo("rc");
        assertThat(transportTo(worker, workers.make("tls", "rc,tcp", "rdma_devices", "none")))
                .isEqualTo("tcp");
    }

    @Test
    void queuePairsStopGrowingAtTheSetNumberOfPeers() {
        Worker worker = workers.make("tls", "ib", "rc_max_peers", "2");
        Worker other = workers.make("tls", "ib");
        assertThat(List.of(transportTo(worker, other), transportTo(worker, other)))
                .containsOnly("rc");
        int before = pairs();
        assertThat(List.of(transportTo(worker, other), transportTo(worker, other)))
                .containsOnly("ud_verbs");
        assertThat(pairs()).isEqualTo(before);
    }

    @Test
    void closingFreesAllThatTheDeviceHolds() {
        Set<String> olderRegions = Counters.resources("mr", Set.of());
        connect("tls", "ib")
                .remoteMemory(server.allocate(8).key())
                .put(Buf.of(new long[1]), 0)
                .await();
        assertThat(pairs()).isPositive();
        workers.close();
        eventually(() -> pairs() == 0 && Counters.resources("mr", olderRegions).isEmpty());
    }

    private static String transportTo(Worker from, Worker to) {
        Endpoint endpoint = from.connect(to.address());
        endpoint.connected().await();
        return endpoint.transport();
    }
}
