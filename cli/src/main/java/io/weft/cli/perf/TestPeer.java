package io.weft.cli.perf;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Buf;
import io.weft.messaging.ActiveMessage;
import io.weft.messaging.AtomicOp;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Message;
import io.weft.messaging.Operation;
import io.weft.messaging.RegisteredMemory;
import io.weft.messaging.RemoteMemory;
import io.weft.messaging.Worker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/** The code that the client and the server share: one operation of a test, and the wait for the peer's operation. */
final class TestPeer {
    private static final int DATA = 1;
    private static final int CONTROL = 2;
    private static final int KEY = 3;
    private static final int SPINS_PER_POLL = 4096;
    private static final VarHandle BYTE = ValueLayout.JAVA_BYTE.varHandle();

    private final TestParameters parameters;
    private final Worker worker;
    private final Endpoint peer;
    private final byte[] outgoing;
    private final Buf data;
    private final Buf buffer;
    private final MemorySegment exposed;
    private final RemoteMemory remote;
    private final int spinsPerPoll;

    /** The active messages that have come and have not been taken. */
    private long arrived;

    /** What the last byte of the other's next put will be. */
    private byte expected;

    TestPeer(TestParameters parameters, Worker worker, Endpoint peer) {
        this.parameters = parameters;
        this.worker = worker;
        this.peer = peer;
        this.outgoing = new byte[parameters.size()];
        this.data = Buf.of(outgoing);
        this.buffer = Buf.of(new byte[parameters.size()]);
        // A receive does not belong to an endpoint, so this is what ends one when the other side leaves.
        peer.closed().whenDone((_, _) -> worker.close());
        worker.onActiveMessage(DATA, this::onActiveMessage);
        boolean usesMemory = parameters.kind().compareTo(TestKind.UCP_PUT_LAT) >= 0;
        RegisteredMemory own = worker.allocate(usesMemory ? parameters.size() : 0);
        this.exposed = own.segment();
        peer.send(Buf.of(own.key()), KEY).await();
        Message key = worker.claim(KEY, Worker.EXACT_MASK).await();
        byte[] packed = new byte[Math.clamp(key.status().byteSize(), 0, Short.MAX_VALUE)];
        key.receive(Buf.of(packed)).await();
        this.remote = peer.remoteMemory(packed);
        this.spinsPerPoll = remote.isDirect() ? SPINS_PER_POLL : 0;
    }

    private void onActiveMessage(ActiveMessage message) {
        if (message.hasData()) {
            arrived++;
        } else {
            message.receive(buffer).whenDone((_, _) -> arrived++);
        }
    }

    Operation<?> start() {
        boolean wide = parameters.size() == Long.BYTES;
        return switch (parameters.kind()) {
            case TAG_LAT, TAG_BW -> peer.send(data, DATA);
            case UCP_AM_LAT, UCP_AM_BW -> peer.sendActive(data, DATA, Buf.EMPTY);
            case STREAM_LAT, STREAM_BW -> peer.write(data);
            case UCP_PUT_LAT -> {
                outgoing[outgoing.length - 1]++;
                yield remote.put(data, 0);
            }
            case UCP_PUT_BW -> remote.put(data, 0);
            case UCP_GET -> remote.get(buffer, 0);
            case UCP_FADD ->
                wide ? remote.getAndUpdateLong(0, AtomicOp.ADD, 1) : remote.getAndUpdateInt(0, AtomicOp.ADD, 1);
            case UCP_CSWAP -> wide ? remote.compareAndSwapLong(0, 0, 0) : remote.compareAndSwapInt(0, 0, 0);
        };
    }

    /** Waits for the other's next operation, in the tests where this side notices it. */
    void awaitPeer() {
        switch (parameters.kind()) {
            case TAG_LAT, TAG_BW -> worker.receive(buffer, DATA).await();
            case UCP_AM_LAT, UCP_AM_BW -> awaitActiveMessage();
            case STREAM_LAT, STREAM_BW -> peer.readFully(buffer).await();
            case UCP_PUT_LAT -> awaitPut();
            case UCP_PUT_BW, UCP_GET, UCP_FADD, UCP_CSWAP -> {}
        }
    }

    private void awaitActiveMessage() {
        while (arrived == 0) {
            worker.awaitWork();
            requireOpen();
        }
        arrived--;
    }

    private void awaitPut() {
        expected++;
        int spins = 0;
        while ((byte) BYTE.getAcquire(exposed, parameters.size() - 1L) != expected) {
            if (++spins > spinsPerPoll) {
                spins = 0;
                worker.progress();
                requireOpen();
            }
        }
    }

    private void requireOpen() {
        if (peer.closed().isDone()) {
            throw peerLeft(peer);
        }
    }

    private static WeftException peerLeft(Endpoint peer) {
        return new WeftException(ErrorClass.PEER_FAILED, peer + " left in the middle of the test");
    }

    /** The client sends the size of the next batch with this, and the server confirms a batch. */
    void sendCount(long count) {
        peer.send(Buf.of(new long[] {count}), CONTROL).await();
    }

    long receiveCount() {
        long[] count = new long[1];
        worker.receive(Buf.of(count), CONTROL).await();
        return count[0];
    }

    /** Returns the endpoint's own error if it has one, which says more than that of an operation on a closed worker. */
    static WeftException explain(Endpoint peer, WeftException error) {
        try {
            if (peer.closed().isDone()) {
                peer.closed().await();
                return peerLeft(peer);
            }
            return error;
        } catch (WeftException cause) {
            return cause;
        }
    }
}
