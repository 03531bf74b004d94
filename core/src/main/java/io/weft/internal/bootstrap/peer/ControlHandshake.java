package io.weft.internal.bootstrap.peer;

import io.weft.internal.util.Secret;
import io.weft.internal.util.Version;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.ByteBuffer;

/**
 * The first bytes of a control connection, by which each side proves that it holds the secret.
 *
 * <pre>
 *  client                                listener
 *    greeting  &lt;------------------------&gt;  greeting       magic | wire version | rank | listening port | nonce
 *    proof     -------------------------&gt;
 *              &lt;-------------------------  proof, or zeros if the client's was wrong
 * </pre>
 *
 * A proof signs the other side's nonce, its own side and its own greeting.
 *
 * @param rank the other side's
 * @param port where the other side listens, or 0
 * @param encrypts whether TLS follows, which the magic shows
 */
record ControlHandshake(int rank, int port, boolean encrypts) {
    private static final int MAGIC = 0x57454643;
    private static final int MAGIC_BEFORE_TLS = MAGIC + 1;
    private static final int NONCE = 4 * Integer.BYTES;

    /** The listener's side is told of the rank that a client with another secret has claimed to be. */
    static final class WrongKeyException extends ProtocolException {
        private static final long serialVersionUID = 1;

        final int rank;

        WrongKeyException(int rank) {
            super("the keys differ");
            this.rank = rank;
        }
    }

    static ControlHandshake run(Socket socket, Secret secret, ControlHandshake own, boolean client) throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        byte[] nonce = Secret.nonce();
        socket.getOutputStream().write(own.greeting(nonce));
        int magic = in.readInt();
        if (magic != MAGIC && magic != MAGIC_BEFORE_TLS) {
            throw new ProtocolException("the other side is not a rank that joins a job");
        }
        Version.requireWire(in.readInt(), "the other side");
        ControlHandshake other = new ControlHandshake(in.readInt(), in.readInt(), magic == MAGIC_BEFORE_TLS);
        if (other.encrypts != own.encrypts) {
            throw new ProtocolException("only one side has encrypt=on");
        }
        byte[] theirNonce = read(in, Secret.NONCE_BYTES);
        byte[] proof = secret.prove(theirNonce, own.statement(nonce, client));
        if (client) {
            socket.getOutputStream().write(proof);
        }
        boolean proven = secret.verify(nonce, other.statement(theirNonce, !client), read(in, Secret.PROOF_BYTES));
        if (!client) {
            socket.getOutputStream().write(proven ? proof : new byte[Secret.PROOF_BYTES]);
        }
        if (!proven) {
            throw new WrongKeyException(other.rank);
        }
        return other;
    }

    private byte[] greeting(byte[] nonce) {
        return ByteBuffer.allocate(NONCE + nonce.length)
                .putInt(encrypts ? MAGIC_BEFORE_TLS : MAGIC)
                .putInt(Version.WIRE)
                .putInt(rank)
                .putInt(port)
                .put(nonce)
                .array();
    }

    private byte[] statement(byte[] nonce, boolean client) {
        byte[] statement = greeting(nonce);
        statement[0] = (byte) (client ? 'C' : 'L');
        return statement;
    }

    private static byte[] read(DataInputStream in, int count) throws IOException {
        byte[] bytes = new byte[count];
        in.readFully(bytes);
        return bytes;
    }
}
