package org.openucx.jucx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.openucx.jucx.ucp.UcpAmData;
import org.openucx.jucx.ucp.UcpConnectionRequest;
import org.openucx.jucx.ucp.UcpConstants;
import org.openucx.jucx.ucp.UcpContext;
import org.openucx.jucx.ucp.UcpEndpoint;
import org.openucx.jucx.ucp.UcpEndpointParams;
import org.openucx.jucx.ucp.UcpListener;
import org.openucx.jucx.ucp.UcpListenerParams;
import org.openucx.jucx.ucp.UcpMemMapParams;
import org.openucx.jucx.ucp.UcpMemory;
import org.openucx.jucx.ucp.UcpParams;
import org.openucx.jucx.ucp.UcpRemoteKey;
import org.openucx.jucx.ucp.UcpRequest;
import org.openucx.jucx.ucp.UcpWorker;
import org.openucx.jucx.ucp.UcpWorkerParams;
import org.openucx.jucx.ucs.UcsConstants.STATUS;

@ParameterizedClass
@ValueSource(strings = {"sm", "tcp"})
@Timeout(60)
class JucxTest {
    private static final int LONG = 300_000;

    @Parameter
    String transports;

    private final ByteBuffer data = ByteBuffer.allocateDirect(LONG);
    private final ByteBuffer room = ByteBuffer.allocateDirect(LONG);
    private final List<Object> events = new ArrayList<>();
    private UcpContext here;
    private UcpContext there;
    private UcpWorker client;
    private UcpWorker server;
    private UcpEndpoint toServer;

    @BeforeEach
    void connect() {
        byte[] bytes = new byte[LONG];
        new Random(1).nextBytes(bytes);
        data.put(0, bytes);
        here = new UcpContext(new UcpParams().setConfig("TLS", transports));
        there = new UcpContext(new UcpParams().setConfig("TLS", transports));
        client = here.newWorker(new UcpWorkerParams().setClientId(42));
        server = there.newWorker(new UcpWorkerParams());
        toServer = connect(client, server);
    }

    @AfterEach
    void close() {
        here.close();
        there.close();
    }

    private static UcpEndpoint connect(UcpWorker from, UcpWorker to) {
        return from.newEndpoint(new UcpEndpointParams().setUcpAddress(to.getAddress()));
    }

    private void progressUntil(BooleanSupplier condition) throws Exception {
        while (!condition.getAsBoolean()) {
            assertThat(Thread.currentThread().isInterrupted())
                    .as("the test's time is up")
                    .isFalse();
            client.progress();
            if (server.getNativeId() != null) {
                server.progress();
            }
        }
    }

    private int finish(UcpRequest request) throws Exception {
        progressUntil(request::isCompleted);
        return request.getStatus();
    }

    private UcxCallback noting(String name) {
        return new UcxCallback() {
            @Override
            public void onSuccess(UcpRequest request) {
                events.add(name);
            }
        };
    }

    private static void assertFails(int status, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        UcxException.class, e -> assertThat(e.getStatus()).isEqualTo(status));
    }

    @Test
    void aReceiveReportsItsMessageInProgressAndInOrder() throws Exception {
        UcpRequest first = server.recvTaggedNonBlocking(room, 0x10, 0xF0, noting("first"));
        client.progressRequest(toServer.sendTaggedNonBlocking(data, 0x1A, null));
        client.progressRequest(toServer.sendTaggedNonBlocking(0, 0, 2, null));
        while (server.tagProbeNonBlocking(2, -1, false) == null) {
            client.progress();
        }
        UcpRequest second = server.recvTaggedNonBlocking(0, 0, 2, -1, noting("second"));
        assertThat(events).isEmpty();
        assertThat(first.isCompleted()).isFalse();
        assertThat(finish(second)).isZero();
        assertThat(events).containsExactly("first", "second");
        assertThat(List.of(first.getSenderTag(), first.getRecvSize())).containsExactly(0x1AL, (long) LONG);
        assertThat(room).isEqualTo(data);
    }

    @Test
    void aReceiveCanBeTruncatedOrCancelledButOutlivesItsPeers() throws Exception {
        toServer.sendTaggedNonBlocking(data, 1, null);
        assertThat(finish(server.recvTaggedNonBlocking(room.slice(0, 5), 1, -1, null)))
                .isEqualTo(STATUS.UCS_ERR_MESSAGE_TRUNCATED);
        UcpRequest receive = client.recvTaggedNonBlocking(room, null);
        toServer.close();
        client.cancelRequest(receive);
        assertThat(finish(receive)).isEqualTo(STATUS.UCS_ERR_CANCELED);
        assertThat(receive.getNativeId()).isNull();
    }

    @Test
    void aStreamLeadsToTheEndpointThatThePeerHasMade() throws Exception {
        long address = UcxUtils.getAddress(data);
        finish(toServer.sendStreamNonBlocking(new long[] {address, address + 9}, new long[] {9, LONG - 9}, null));
        UcpRequest read =
                connect(server, client).recvStreamNonBlocking(room, UcpConstants.UCP_STREAM_RECV_FLAG_WAITALL, null);
        assertThat(finish(read)).isZero();
        assertThat(room).isEqualTo(data);
    }

    @Test
    void activeMessagesKeepTheirOrderAndTheirProtocol() throws Exception {
        List<UcpAmData> kept = new ArrayList<>();
        server.setAmRecvHandler(7, (header, headerBytes, message, reply) -> {
            assertThat(UcxUtils.getByteBufferView(header, headerBytes)).isEqualTo(data.slice(0, 3));
            events.add(reply != null);
            kept.add(message);
            return STATUS.UCS_INPROGRESS;
        });
        long address = UcxUtils.getAddress(data);
        toServer.sendAmNonBlocking(7, address, 3, address, LONG, UcpConstants.UCP_AM_SEND_FLAG_EAGER, null);
        toServer.sendAmNonBlocking(
                7,
                address,
                3,
                address,
                8,
                UcpConstants.UCP_AM_SEND_FLAG_RNDV | UcpConstants.UCP_AM_SEND_FLAG_REPLY,
                null);
        UcpRequest last = toServer.sendAmNonBlocking(7, address, 3, address, LONG - 1, 0, null);
        progressUntil(() -> kept.size() == 3);
        assertThat(kept).extracting(UcpAmData::getLength).containsExactly((long) LONG, 8L, LONG - 1L);
        assertThat(kept).extracting(UcpAmData::isDataValid).containsExactly(true, false, false);
        assertThat(events).containsExactly(false, true, false);
        assertThat(UcxUtils.getByteBufferView(kept.getFirst().getDataAddress(), LONG))
                .isEqualTo(data);

        assertThat(finish(toServer.flushNonBlocking(null))).isZero();
        assertThat(last.isCompleted()).isFalse();
        finish(kept.getLast().receive(UcxUtils.getAddress(room), null));
        assertThat(finish(last)).isZero();
        assertThat(room.slice(0, LONG - 1)).isEqualTo(data.slice(0, LONG - 1));
    }

    @Test
    void memoryBelongsToItsContextAndNeedsNoProgressOfItsOwner() throws Exception {
        UcpWorker second = there.newWorker(new UcpWorkerParams());
        UcpMemory memory = there.memoryMap(new UcpMemMapParams().allocate().setLength(LONG));
        ByteBuffer packed = memory.getRemoteKeyBuffer();
        toServer.putNonBlockingImplicit(data, memory.getAddress(), toServer.unpackRemoteKey(packed));
        client.progressRequest(client.flushNonBlocking(null));
        server.close();
        assertThat(UcxUtils.getByteBufferView(memory.getAddress(), LONG)).isEqualTo(data);

        UcpEndpoint toSecond = connect(client, second);
        UcpRemoteKey key = toSecond.unpackRemoteKey(packed);
        client.progressRequest(toSecond.getNonBlocking(memory.getAddress(), key, room, null));
        assertThat(room).isEqualTo(data);
        assertFails(
                STATUS.UCS_ERR_INVALID_ADDR, () -> toSecond.getNonBlocking(memory.getAddress() + 1, key, room, null));
        UcpEndpoint toLate = connect(client, there.newWorker(new UcpWorkerParams()));
        assertFails(STATUS.UCS_ERR_UNREACHABLE, () -> toLate.unpackRemoteKey(packed));
        memory.close();
        assertThat(finish(toSecond.getNonBlocking(memory.getAddress(), key, room, null)))
                .isEqualTo(STATUS.UCS_ERR_INVALID_PARAM);
    }

    @Test
    void aKeyThatIsPackedBeforeTheFirstWorkerServesThat() throws Exception {
        try (UcpContext early = new UcpContext(new UcpParams())) {
            UcpMemory memory = early.registerMemory(data.asReadOnlyBuffer());
            ByteBuffer packed = memory.getRemoteKeyBuffer();
            UcpEndpoint endpoint = connect(client, early.newWorker(new UcpWorkerParams()));
            UcpRemoteKey key = endpoint.unpackRemoteKey(packed);
            finish(endpoint.getNonBlocking(memory.getAddress(), key, room, null));
            assertThat(room).isEqualTo(data);
            assertFails(
                    STATUS.UCS_ERR_INVALID_PARAM, () -> endpoint.putNonBlocking(room, memory.getAddress(), key, null));
        }
    }

    @Test
    void aListenerRejectsOneClientAndGivesTheNextToAnotherWorker() throws Exception {
        List<UcpConnectionRequest> clients = new ArrayList<>();
        UcpListenerParams params = new UcpListenerParams()
                .setSockAddr(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .setConnectionHandler(clients::add);
        UcpListener listener = server.newListener(params);
        assertFails(STATUS.UCS_ERR_BUSY, () -> server.newListener(params.setSockAddr(listener.getAddress())));
        UcpEndpointParams calling = new UcpEndpointParams()
                .setSocketAddress(listener.getAddress())
                .sendClientId()
                .setErrorHandler((_, status, _) -> events.add(status));
        client.newEndpoint(calling);
        progressUntil(() -> !clients.isEmpty());
        clients.removeFirst().reject();
        progressUntil(() -> !events.isEmpty());

        UcpEndpoint endpoint = client.newEndpoint(calling);
        UcpRequest read = endpoint.recvStreamNonBlocking(room, UcpConstants.UCP_STREAM_RECV_FLAG_WAITALL, null);
        progressUntil(() -> !clients.isEmpty());
        assertThat(clients.getFirst().getClientId()).isEqualTo(42);
        UcpEndpoint accepted = there.newWorker(new UcpWorkerParams())
                .newEndpoint(new UcpEndpointParams().setConnectionRequest(clients.getFirst()));
        accepted.sendStreamNonBlocking(data.slice(0, 5), null);
        accepted.close();
        assertThat(finish(read)).isEqualTo(STATUS.UCS_ERR_CONNECTION_RESET);
        assertThat(read.getRecvSize()).isEqualTo(5);
        progressUntil(() -> events.size() == 2);
        assertThat(events).containsExactly(STATUS.UCS_ERR_REJECTED, STATUS.UCS_ERR_CONNECTION_RESET);
    }

    @Test
    void onlyAnEndpointThatHandlesPeerErrorsReportsThatItsPeerHasFinished() throws Exception {
        client.newEndpoint(new UcpEndpointParams()
                .setUcpAddress(server.getAddress())
                .setPeerErrorHandlingMode()
                .setErrorHandler((_, _, text) -> {
                    throw new IOException(text);
                }));
        finish(client.flushNonBlocking(null));
        server.close();
        assertThatThrownBy(() -> progressUntil(() -> false))
                .isInstanceOf(IOException.class)
                .hasMessage("Connection reset by remote peer");
        assertThat(finish(toServer.flushNonBlocking(null))).isZero();
        assertThat(finish(toServer.closeNonBlockingFlush())).isZero();
    }

    @Test
    void aWorkerSleepsUntilAMessageOrASignal() throws Exception {
        UcpRequest receive = server.recvTaggedNonBlocking(room, null);
        toServer.sendTaggedNonBlocking(data, null);
        while (!receive.isCompleted()) {
            if (server.progress() == 0) {
                server.waitForEvents();
            }
        }
        server.signal();
        assertFails(STATUS.UCS_ERR_BUSY, server::arm);
        server.signal();
        server.waitForEvents();
    }

    @Test
    void badArgumentsAreRefused() {
        assertFails(STATUS.UCS_ERR_NO_DEVICE, () -> new UcpContext(new UcpParams().setConfig("TLS", "none_such")));
        assertFails(STATUS.UCS_ERR_INVALID_ADDR, () -> client.newEndpoint(new UcpEndpointParams().setUcpAddress(data)));
        assertFails(
                STATUS.UCS_ERR_INVALID_ADDR,
                () -> client.newEndpoint(new UcpEndpointParams()
                        .setUcpAddress(server.getAddress().slice(0, 20))));
        assertFails(STATUS.UCS_ERR_INVALID_PARAM, () -> toServer.unpackRemoteKey(server.getAddress()));
        assertFails(STATUS.UCS_ERR_INVALID_PARAM, () -> toServer.sendTaggedNonBlocking(ByteBuffer.allocate(1), null));
        assertFails(STATUS.UCS_ERR_INVALID_PARAM, () -> toServer.sendTaggedNonBlocking(0, 1, 0, null));
        assertFails(STATUS.UCS_ERR_INVALID_PARAM, () -> toServer.sendAmNonBlocking(1 << 16, 0, 0, 0, 0, 0, null));
        assertFails(
                STATUS.UCS_ERR_UNSUPPORTED,
                () -> here.memoryMap(new UcpMemMapParams().allocate().setMemoryType(1)));
    }
}
