package io.weft.internal.bootstrap.launcher;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.bootstrap.launcher.ControlMessage.Kind;
import io.weft.internal.util.ErrorHints;
import io.weft.internal.util.Uninterrupted;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;

/** A rank's connection to Weft's launcher, on which it makes one request at a time. */
final class LauncherConnection implements AutoCloseable {
    private final int rank;
    private final Socket socket = new Socket(Proxy.NO_PROXY);
    private final DataInputStream replies;

    LauncherConnection(LaunchEnvironment environment, int rank, Kind greeting) {
        this.rank = rank;
        try {
            socket.setTcpNoDelay(true);
            socket.connect(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), environment.port()));
            replies = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        } catch (IOException e) {
            throw lost(e);
        }
        ask(greeting, environment.secret().toHex());
    }

    /** Sends a request and returns its result, or throws with the reason for a refusal. */
    synchronized byte[] ask(Kind kind, Object... fields) {
        byte[] request = ControlMessage.of(kind, rank, fields).encode();
        try {
            ControlMessage reply = Uninterrupted.run(() -> {
                socket.getOutputStream().write(request);
                return ControlMessage.read(replies, "the launcher", ControlMessage.MAX_BODY_BYTES);
            });
            if (reply.kind() != Kind.OK) {
                throw new WeftException(
                        kind == Kind.SPAWN ? ErrorClass.SPAWN : ErrorClass.STATE,
                        "rank " + rank + ": " + reply.fields().readString());
            }
            return reply.fields().readBytes();
        } catch (IOException e) {
            throw lost(e);
        }
    }

    private WeftException lost(IOException cause) {
        return new WeftException(
                ErrorClass.ABORTED, "rank " + rank + " cannot talk to its launcher: " + ErrorHints.on(cause), cause);
    }

    /** Any thread may call it, and a request under way then throws. */
    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw lost(e);
        }
    }
}
