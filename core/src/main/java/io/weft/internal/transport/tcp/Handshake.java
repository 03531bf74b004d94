package io.weft.internal.transport.tcp;

import io.weft.internal.config.Setting;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.util.Secret;
import io.weft.internal.util.Version;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ByteChannel;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/**
 * The first bytes of a connection, by which each side proves that it holds the secret.
 *
 * <pre>
 *  client                                         listener
 *    greeting  ------------------------------------------&gt;      greeting = magic | wire version | nonce
 *    &lt;------------------------------------------  greeting
 *    &lt;--------  TLS handshake, if the magic says so  ---&gt;      all that follows is then encrypted
 *    claim(CONNECT)  ------------------------------------&gt;      claim = verdict | from | to | proof
 *    &lt;--------------------------  claim(ACCEPT or CROSSED)
 * </pre>
 *
 * A proof signs the other side's nonce and the rest of the claim.
 */
final class Handshake {
    /** What a claim says. {@code CROSSED} rejects a connection because the listener is connecting to the client. */
    enum Verdict {
        CONNECT,
        ACCEPT,
        CROSSED
    }

    record Claim(Verdict verdict, long from) {}

    /** Written in native order, as frames are, so that machines of unlike byte order refuse each other. */
    private static final int MAGIC = 0x57454654;

    /** Neither side ever falls back to the other magic, so a forged greeting can only fail the connection. */
    private static final int TLS_MAGIC = 0x57454653;

    private static final int GREETING_BYTES = 2 * Integer.BYTES + Secret.NONCE_BYTES;
    private static final int STATEMENT_BYTES = 1 + 2 * Long.BYTES;

    private final TransportContext context;
    private final SocketChannel channel;
    private final @Nullable ConnectAttempts attempts;
    private final Secret secret;
    private final @Nullable Supplier<SSLEngine> engines;
    private @Nullable TlsChannel tls;
    private boolean secured;
    private final @Nullable TcpPort port;
    private final long start = System.nanoTime();
    private final byte[] nonce = Secret.nonce();
    private final ByteBuffer greeting = ByteBuffer.allocate(GREETING_BYTES).order(ByteOrder.nativeOrder());
    private final ByteBuffer claim = ByteBuffer.allocate(STATEMENT_BYTES + Secret.PROOF_BYTES);
    private final byte[] theirNonce = new byte[Secret.NONCE_BYTES];

    /** Starts a handshake as the client of a link. */
    Handshake(TransportContext context, SocketChannel channel, ConnectAttempts attempts) {
        this(context, channel, attempts, null, attempts.credentials);
    }

    /** Starts a handshake as the listener. */
    Handshake(TransportContext context, SocketChannel channel, TcpPort port) {
        this(context, channel, null, port, port.credentials());
    }

    private Handshake(
            TransportContext context,
            SocketChannel channel,
            @Nullable ConnectAttempts attempts,
            @Nullable TcpPort port,
            Credentials credentials) {
        this.context = context;
        this.channel = channel;
        this.attempts = attempts;
        this.port = port;
        this.secret = credentials.secret();
        this.engines = credentials.tls();
    }

    /** Returns null unless the connection is encrypted. */
    @Nullable
    TlsChannel tls() {
        return tls;
    }

    boolean hasUnsent() {
        return tls != null && tls.hasUnsent();
    }

    private ByteChannel stream() {
        return tls != null ? tls : channel;
    }

    private int magic() {
        return engines != null ? TLS_MAGIC : MAGIC;
    }

    @Nullable
    TcpPort port() {
        return port;
    }

    SocketChannel channel() {
        return channel;
    }

    @Nullable
    ConnectAttempts attempts() {
        return attempts;
    }

    /** Returns for how long the other side has not even taken the connection. */
    long silentNanos() {
        return channel.isConnectionPending() ? System.nanoTime() - start : 0;
    }

    /** A rank of this job whose kernel has accepted the connection has no time limit, since it may only be paused. */
    boolean isOverdue() {
        return (attempts == null || context.needsKeepalive(attempts.link.peer()) || !channel.isConnected())
                && System.nanoTime() - (attempts == null ? start : attempts.start)
                        > context.settings().get(Setting.HANDSHAKE_TIMEOUT);
    }

    /** Tells whether this client has no time limit, and a pause of either side may have made the listener give up. */
    boolean wasHeldUp() {
        return attempts != null
                && channel.isConnected()
                && !isOverdue()
                && System.nanoTime() - start > context.settings().get(Setting.HANDSHAKE_TIMEOUT);
    }

    void greet() throws IOException {
        ByteBuffer own = ByteBuffer.allocate(GREETING_BYTES).order(ByteOrder.nativeOrder());
        send(own.putInt(magic()).putInt(Version.WIRE).put(nonce).flip());
    }

    /** Reads what has come. Returns the other side's claim once it is whole and proven. */
    @Nullable
    Claim advance() throws IOException {
        if (greeting.hasRemaining()) {
            if (!fill(greeting)) {
                return null;
            }
            readGreeting();
        }
        if (!secured) {
            if (tls != null && !tls.tryHandshake()) {
                return null;
            }
            secured = true;
            if (attempts != null) {
                sendClaim(Verdict.CONNECT, attempts.link.peer());
            }
        }
        if (hasUnsent()) {
            send(ByteBuffer.allocate(0));
        }
        return fill(claim) ? readClaim() : null;
    }

    void sendClaim(Verdict verdict, long to) throws IOException {
        byte[] statement = statement(verdict, context.selfFor(to), to);
        byte[] proof = secret.prove(theirNonce, statement);
        send(ByteBuffer.allocate(claim.capacity()).put(statement).put(proof).flip());
    }

    private void readGreeting() throws IOException {
        if (greeting.getInt(0) != MAGIC && greeting.getInt(0) != TLS_MAGIC) {
            throw new ProtocolException("the other side is not Weft");
        }
        Version.requireWire(greeting.getInt(Integer.BYTES), "the other side");
        if (greeting.getInt(0) != magic()) {
            throw new ProtocolException("only " + (engines != null ? "this" : "the other")
                    + " side uses TLS; give both an SSLContext, or both the same value of " + Setting.ENCRYPT.name());
        }
        greeting.get(2 * Integer.BYTES, theirNonce);
        if (engines != null) {
            tls = new TlsChannel(channel, engines);
        }
    }

    private Claim readClaim() throws ProtocolException {
        long from = attempts == null ? claim.getLong(1) : attempts.link.peer();
        byte[] proof = Arrays.copyOfRange(claim.array(), STATEMENT_BYTES, claim.capacity());
        for (Verdict verdict : Verdict.values()) {
            boolean expected = (verdict == Verdict.CONNECT) == (attempts == null) && claim.get(0) == code(verdict);
            if (expected && secret.verify(nonce, statement(verdict, from, context.selfFor(from)), proof)) {
                return new Claim(verdict, from);
            }
        }
        throw new ProtocolException("the other side does not hold the secret");
    }

    private static byte[] statement(Verdict verdict, long from, long to) {
        return ByteBuffer.allocate(STATEMENT_BYTES)
                .put(code(verdict))
                .putLong(from)
                .putLong(to)
                .array();
    }

    private static byte code(Verdict verdict) {
        return switch (verdict) {
            case CONNECT -> 1;
            case ACCEPT -> 2;
            case CROSSED -> 3;
        };
    }

    private boolean fill(ByteBuffer buffer) throws IOException {
        if (stream().read(buffer) < 0) {
            throw new EOFException("the other side hung up during the handshake"
                    + (greeting.hasRemaining() ? "" : ", as it does when the keys differ"));
        }
        return !buffer.hasRemaining();
    }

    /** A new socket always has room for these few bytes. */
    private void send(ByteBuffer message) throws IOException {
        stream().write(message);
        if (message.hasRemaining()) {
            throw new IOException("the socket took only a part of the handshake");
        }
    }
}
