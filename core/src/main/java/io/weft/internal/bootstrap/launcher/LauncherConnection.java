package io.weft.internal.bootstrap.launcher;

import io.weft.ErrorClass;
import io.weft.WeftException;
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

    LauncherConnection(LaunchEnvironment ticket, int rank, int greeting) {
        this.rank = rank;
        try {
            socket.setTcpNoDelay(true);
            socket.connect(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), ticket.port()));
            replies = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        } catch (IOException e) {
            throw lost(e);
        }
        ask(LaunchMessage.of(greeting, rank, ticket.secret().toHex()));
    }

    synchronized byte[] ask(LaunchMessage request) {
        try {
            LaunchMessage reply = Uninterrupted.run(() -> {
                request.writeTo(socket.getOutputStream());
                return LaunchMessage.read(replies, "the launcher", LaunchMessage.LONGEST_BODY);
            });
            if (reply.kind() != LaunchMessage.OK) {
                throw new WeftException(
                        request.kind() == LaunchMessage.SPAWN ? ErrorClass.SPAWN : ErrorClass.STATE,
                        "rank " + rank + ": " + reply.text());
            }
            return reply.body();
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
