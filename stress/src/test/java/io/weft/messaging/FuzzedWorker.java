package io.weft.messaging;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.config.Settings;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.transport.local.LocalRegistry;
import io.weft.internal.util.Secret;
import io.weft.memory.Buf;
import io.weft.stress.Fuzz;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A worker that is given bad addresses, keys and frames, and that must go on serving a bystander. It has no transport
 * that could send to an address that the fuzzer made up.
 */
public final class FuzzedWorker {
    private static final long BYSTANDER_TAG = 0x5EED_0000_0000L;
    private static final int EXPOSED_BYTES = 64;
    private static final long PATIENCE_NANOS = 3_000_000_000L;

    private static final Settings SETTINGS = new Settings(
            Map.of(
                    "tls",
                    "local,shm",
                    "sockaddr_tls_priority",
                    "rdmacm",
                    "log_level",
                    "error",
                    "unexpected_budget",
                    "1m"),
            Map.of(),
            Map.of());

    private final WorkerCore core = new WorkerCore(SETTINGS, new LocalRegistry(Integer.MAX_VALUE), Threading.SINGLE);
    private final Worker worker = new Worker(core, _ -> {});
    private final Endpoint bystander = worker.connect(worker.address());
    private final RegisteredMemory allocated = worker.allocate(EXPOSED_BYTES);

    /** Only the middle third is registered. */
    private final MemorySegment guarded = Arena.ofAuto().allocate(3 * EXPOSED_BYTES, 8);

    private final RegisteredMemory exposed = worker.register(guarded.asSlice(EXPOSED_BYTES, EXPOSED_BYTES));
    private final long region = ByteBuffer.wrap(exposed.key()).getLong(16);
    private final MemorySegment payload = Arena.ofAuto().allocate(512);
    private final List<Operation<?>> started = new ArrayList<>();

    public FuzzedWorker() {
        worker.onActiveMessage(
                0,
                message -> started.add(message.receive(Buf.of(new byte[(int) Math.min(message.byteSize(), 100_000)]))));
    }

    public void address(FuzzedDataProvider data) {
        try {
            end(worker.connect(Fuzz.damage(worker.address(), data)));
        } catch (WeftException e) {
            assertThat(e.errorClass()).isEqualTo(ErrorClass.ADDRESS);
        }
    }

    public void key(FuzzedDataProvider data) {
        try (RemoteMemory remote =
                bystander.remoteMemory(Fuzz.damage((data.consumeBoolean() ? allocated : exposed).key(), data))) {
            remote.put(Buf.of(new byte[] {1, 1}), data.consumeLong(-2, 200)).await();
            remote.getAndUpdateLong(data.consumeLong(-8, 200), AtomicOp.ADD, 1).await();
        } catch (WeftException e) {
            assertThat(e.errorClass()).isIn(ErrorClass.KEY, ErrorClass.COUNT, ErrorClass.ARGUMENT);
        }
        checkHealth();
    }

    /** Gives damaged greetings to the side that was called, or to one that is calling. */
    public void handshake(FuzzedDataProvider data) {
        Connection connection = data.consumeBoolean() ? call() : Connection.of(core.engine.peer(Secret.randomLong()));
        TransportContext host = core.engine.host();
        byte[] greeting = new WireupMessage(
                        1,
                        data.pickValue(List.of("local", "shm", "tcp")),
                        core.engine.transports().addresses(),
                        Wireup.proof(host.secret(), connection.peer.id()),
                        new byte[3],
                        null)
                .encode();
        for (int count = data.consumeInt(1, 4); count > 0; count--) {
            inject(connection, data.consumeInt(0, Wireup.READY + 1), data, Fuzz.damage(greeting, data));
        }
        end(connection.endpoint);
    }

    /** Mixes frames of every kind with the calls that give them something to refer to. */
    public void frames(FuzzedDataProvider data) {
        Connection connection = call();
        Endpoint endpoint = connection.endpoint;
        endpoint.connected().await();
        RemoteMemory remote = endpoint.remoteMemory(exposed.key());
        while (data.remainingBytes() > 0) {
            Buf buffer = Buf.of(new byte[data.consumeInt(0, EXPOSED_BYTES)]);
            switch (data.consumeInt(0, 15)) {
                case 0 -> started.add(worker.receive(buffer, data.consumeLong(0, 3)));
                case 1 -> started.add(endpoint.sendSynchronous(buffer, data.consumeLong(0, 3)));
                case 2 -> started.add(endpoint.readFully(buffer));
                case 3 -> started.add(remote.get(buffer, 0));
                case 4 -> started.add(endpoint.flush());
                case 5 -> worker.progress();
                default -> inject(connection, data.consumeInt(0, 40), data, payloadOf(data));
            }
        }
        end(endpoint);
    }

    private Connection call() {
        List<Connection> made = new ArrayList<>();
        TransportContext host = core.engine.host();
        core.call(connection -> {
            made.add(connection);
            return ClientWireup.of(
                    connection,
                    new WorkerAddress(
                            host.id(), host.secret(), core.engine.transports().addresses()),
                    0);
        });
        return made.getFirst();
    }

    private byte[] payloadOf(FuzzedDataProvider data) {
        ByteBuffer words =
                ByteBuffer.allocate(Long.BYTES * data.consumeInt(0, 4)).order(ByteOrder.nativeOrder());
        while (words.hasRemaining()) {
            words.putLong(word(data));
        }
        return data.consumeInt(0, 3) == 0 ? data.consumeBytes(data.consumeInt(0, 100)) : words.array();
    }

    private long word(FuzzedDataProvider data) {
        return switch (data.consumeInt(0, 5)) {
            case 0 -> data.consumeLong();
            case 1 -> region;
            case 2 -> data.consumeLong(-1, 200_000);
            case 3 -> data.consumeLong(-1, 100);
            default -> data.consumeLong(0, 8);
        };
    }

    private void inject(Connection connection, int kind, FuzzedDataProvider data, byte[] bytes) {
        payload.copyFrom(MemorySegment.ofArray(bytes));
        connection.peer.onFrame(kind, word(data), word(data), word(data), payload, 0, bytes.length);
    }

    /** Whatever came, every operation ends and no memory is left. */
    private void end(Endpoint endpoint) {
        worker.progress();
        endpoint.abort();
        // A goodbye that found no room in the ring waits for the next audit, and so does a receive at the other end.
        long start = System.nanoTime();
        do {
            discardMessages();
            started.forEach(Operation::cancel);
        } while (!started.stream().allMatch(Operation::isDone) && System.nanoTime() - start < PATIENCE_NANOS);
        assertThat(started).allMatch(Operation::isDone);

        started.clear();
        assertThat(core.engine.unexpectedBytes()).isZero();
        checkHealth();
    }

    private void discardMessages() {
        while (worker.progress() || worker.tryProbe(0, Worker.ANY_MASK).isPresent()) {
            Operation<Message> claim = worker.claim(0, Worker.ANY_MASK);
            if (!claim.cancel()) {
                claim.await().discard();
            }
        }
    }

    private void checkHealth() {
        long[] got = new long[1];
        Operation<Received> receive = worker.receive(Buf.of(got), BYSTANDER_TAG);
        bystander.send(Buf.of(new long[] {7}), BYSTANDER_TAG).await();
        receive.await();
        assertThat(got).containsExactly(7);
        assertThat(guarded.asSlice(0, EXPOSED_BYTES).toArray(ValueLayout.JAVA_LONG))
                .containsOnly(0);
        assertThat(guarded.asSlice(2 * EXPOSED_BYTES).toArray(ValueLayout.JAVA_LONG))
                .containsOnly(0);
    }

    public void close() {
        worker.close();
    }
}
