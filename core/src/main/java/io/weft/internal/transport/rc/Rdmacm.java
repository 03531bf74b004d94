package io.weft.internal.transport.rc;

import io.weft.internal.config.Setting;
import io.weft.internal.os.Library;
import io.weft.internal.transport.ConnectionManager;
import io.weft.internal.transport.Link;
import io.weft.internal.transport.socket.SocketAddresses;
import io.weft.internal.transport.ud.VerbsPort;
import io.weft.internal.transport.verbs.Resolver;
import io.weft.internal.util.Encoding;
import io.weft.internal.util.Secret;
import io.weft.internal.util.Version;
import io.weft.messaging.ConnectionRequest;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Makes links of {@code rc} by socket address. The two sides only exchange the addresses of their UD endpoints this way.
 *
 * <pre>
 *  question:  wire version:32 | connection:64 | address | proof of the key:256
 *  answer:    wire version:32 | verdict:8 | nonce:128 | address
 * </pre>
 *
 * The endpoint's secret follows from the key, the connection and the nonce, so a question that is replayed is of no use.
 */
final class Rdmacm implements ConnectionManager {
    private static final byte ACCEPTED = 1;
    private static final byte WRONG_KEY = 2;
    private static final byte UNABLE = 3;
    private static final int STATEMENT_BYTES = Integer.BYTES + Long.BYTES + VerbsPort.ADDRESS_BYTES;
    private static final byte[] CHALLENGE = "rdmacm".getBytes(StandardCharsets.US_ASCII);

    /** A host without RDMA never answers, and the next manager needs time too. */
    private static final int SHARES_OF_TIME_LIMIT = 6;

    private final RcLinks links;
    private final Resolver resolver;
    private final byte[] ownAddress;
    private final Runnable wakeAsyncThread;
    private final Queue<Attempt> attempts = new ArrayDeque<>();

    private record Attempt(RcLink link, Resolver.Question question, long start) {}

    Rdmacm(RcLinks links, Resolver resolver, byte[] ownAddress, Runnable wakeAsyncThread) {
        this.links = links;
        this.resolver = resolver;
        this.ownAddress = ownAddress;
        this.wakeAsyncThread = wakeAsyncThread;
    }

    @Override
    public String name() {
        return RcTransport.MANAGER_NAME;
    }

    @Override
    public String transport() {
        return RcTransport.NAME;
    }

    @Override
    public String reach() {
        return "any address of an RDMA device";
    }

    @Override
    public Port listen(InetSocketAddress address, Secret key) throws IOException {
        synchronized (links.ud) {
            return new Listener(address, key);
        }
    }

    @Override
    public Link connect(long peer, InetSocketAddress address, Secret key) throws IOException {
        long connection = links.context.selfFor(peer);
        byte[] statement = ByteBuffer.allocate(STATEMENT_BYTES)
                .putInt(Version.WIRE)
                .putLong(connection)
                .put(ownAddress)
                .array();
        byte[] data = ByteBuffer.allocate(STATEMENT_BYTES + Secret.PROOF_BYTES)
                .put(statement)
                .put(key.prove(CHALLENGE, statement))
                .array();
        synchronized (links.ud) {
            RcLink link = links.add(peer);
            link.markClient();
            try {
                Resolver.Question question = resolver.ask(
                        address, data, answer -> onAnswer(link, key, answer), reason -> refuse(link, reason));
                attempts.add(new Attempt(link, question, System.nanoTime()));
            } catch (IOException e) {
                links.remove(link);
                throw e;
            }
            wakeAsyncThread.run();
            return link;
        }
    }

    private void onAnswer(RcLink link, Secret key, ByteBuffer answer) {
        try {
            Version.requireWire(answer.getInt(), "the other side");
            byte verdict = answer.get();
            if (verdict != ACCEPTED) {
                throw new IOException(
                        verdict == WRONG_KEY ? "the keys differ" : "the other side cannot make a queue pair for it");
            }
            Secret secret = secretOf(key, links.context.selfFor(link.peer), take(answer, Secret.NONCE_BYTES));
            if (link.equals(links.find(link.peer))) {
                link.startWireup(take(answer, VerbsPort.ADDRESS_BYTES), secret);
            }
        } catch (IOException e) {
            refuse(link, String.valueOf(e.getMessage()));
        }
    }

    private static void refuse(RcLink link, String reason) {
        link.fail("cannot be reached over rdmacm: " + reason);
    }

    /** Handles what has come, and returns the nanoseconds until more is due. */
    long advance() {
        try {
            resolver.advance();
        } catch (IOException e) {
            links.context.log().debug("rdmacm: " + e.getMessage());
            return 0;
        }
        long limit = links.context.settings().get(Setting.HANDSHAKE_TIMEOUT) / SHARES_OF_TIME_LIMIT;
        for (Attempt oldest = attempts.peek(); oldest != null; oldest = attempts.peek()) {
            long left = limit - (System.nanoTime() - oldest.start);
            if (oldest.link.wireup() == null && left > 0) {
                return left;
            }
            attempts.remove().question.close();
            if (oldest.link.wireup() == null) {
                refuse(oldest.link, "it has not answered");
            }
        }
        return Long.MAX_VALUE;
    }

    private static Secret secretOf(Secret key, long connection, byte[] nonce) {
        return Secret.of(key.prove(nonce, Encoding.of(out -> out.writeLong(connection))));
    }

    private static byte[] take(ByteBuffer in, int bytes) {
        byte[] taken = new byte[bytes];
        in.get(taken);
        return taken;
    }

    private final class Listener implements Port {
        private final Secret key;
        private final Resolver.Service service;
        private final InetSocketAddress address;

        Listener(InetSocketAddress wanted, Secret key) throws IOException {
            this.key = key;
            try {
                this.service = resolver.listen(wanted, this::answer);
            } catch (Library.CallException e) {
                throw new IOException("cannot listen on " + SocketAddresses.text(wanted) + ": " + e.getMessage(), e);
            }
            this.address = new InetSocketAddress(wanted.getAddress(), service.port());
        }

        private byte[] answer(ByteBuffer question, InetSocketAddress from) {
            byte[] nonce = Secret.nonce();
            ByteBuffer answer = ByteBuffer.allocate(Resolver.MOST_DATA_BYTES).putInt(Version.WIRE);
            byte verdict = admit(question, from, nonce);
            answer.put(verdict);
            return (verdict == ACCEPTED ? answer.put(nonce).put(ownAddress) : answer).array();
        }

        private byte admit(ByteBuffer question, InetSocketAddress from, byte[] nonce) {
            ByteBuffer statement = ByteBuffer.wrap(take(question, STATEMENT_BYTES));
            if (statement.getInt() != Version.WIRE
                    || !key.verify(CHALLENGE, statement.array(), take(question, Secret.PROOF_BYTES))) {
                links.context.drops().record("a connection request over rdmacm that does not hold the key");
                return WRONG_KEY;
            }
            long peer = statement.getLong();
            try {
                if (links.find(peer) != null
                        || links.countExpected() >= links.context.settings().get(Setting.MAX_PENDING_CONNECTIONS)) {
                    throw new IOException("its number is in use, or too many connections are being made");
                }
                RcLink link = links.connect(peer, take(statement, VerbsPort.ADDRESS_BYTES), secretOf(key, peer, nonce));
                link.expect(new ConnectionRequest(RcTransport.NAME, link, this, from));
                return ACCEPTED;
            } catch (IOException e) {
                links.context.drops().record("a connection request over rdmacm: " + e.getMessage());
                return UNABLE;
            }
        }

        @Override
        public InetSocketAddress address() {
            return address;
        }

        @Override
        public void close() {
            synchronized (links.ud) {
                service.close();
            }
        }
    }
}
