package io.weft.job;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.base.Secret;
import io.weft.base.Uninterrupted;
import io.weft.transport.local.Switchboard;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.List;

/** A job of processes that Weft's launcher started. */
final class LaunchedJob extends ProcessJob {
    private final LaunchTicket ticket;
    private final int rank;
    private final Switchboard switchboard;

    // It stays open after leaving: try-with-resources closes Weft before the exception comes to the handler.
    private final Socket socket = new Socket(Proxy.NO_PROXY);
    private final DataInputStream replies;

    LaunchedJob(LaunchTicket ticket, int rank, Switchboard switchboard) {
        this(ticket, rank, switchboard, LaunchMessage.JOIN);
    }

    private LaunchedJob(LaunchTicket ticket, int rank, Switchboard switchboard, int greeting) {
        this.rank = rank;
        this.switchboard = switchboard;
        this.ticket = ticket;
        try {
            socket.setTcpNoDelay(true);
            socket.connect(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), ticket.port()));
            replies = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        } catch (IOException e) {
            throw lost(e);
        }
        ask(LaunchMessage.of(greeting, rank, ticket.secret().toHex()));
    }

    /** Says that a rank has ended while its process lives on, whether it has joined or not. */
    static void reportReturn(LaunchTicket ticket, int rank) {
        LaunchedJob call = new LaunchedJob(ticket, rank, new Switchboard(1), LaunchMessage.RETURNED);
        try {
            call.socket.close();
        } catch (IOException e) {
            throw call.lost(e);
        }
    }

    static LaunchedJob alone(LaunchTicket ticket) {
        if (ticket.ranks().size() != 1) {
            throw new WeftException(
                    ErrorClass.STATE, "in a JVM of several ranks, a rank must join from a thread that it has started");
        }
        return new LaunchedJob(ticket, ticket.ranks().getFirst(), new Switchboard(1));
    }

    @Override
    public Placement hosts() {
        return ticket.hosts();
    }

    @Override
    public Placement processes() {
        return ticket.processes();
    }

    @Override
    public boolean isNetworked() {
        return ticket.networked();
    }

    @Override
    public List<Integer> processors() {
        return ticket.processors().get(ticket.ranks().indexOf(rank));
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return ticket.size();
    }

    @Override
    public int id() {
        return ticket.id();
    }

    @Override
    public Secret secret() {
        return ticket.secret();
    }

    @Override
    public Switchboard switchboard() {
        return switchboard;
    }

    @Override
    public void publish(byte[] address) {
        ask(new LaunchMessage(LaunchMessage.PUBLISH, 0, address));
    }

    @Override
    public byte[] addressOf(int other) {
        return ask(LaunchMessage.of(LaunchMessage.LOOKUP, other, ""));
    }

    @Override
    public String parentPort() {
        return ticket.parentPort();
    }

    @Override
    public int programNumber() {
        return ticket.program();
    }

    @Override
    public void spawn(SpawnRequest request) {
        try {
            ask(new LaunchMessage(LaunchMessage.SPAWN, 0, request.encode()));
        } catch (UncheckedIOException e) {
            throw new WeftException(
                    ErrorClass.SPAWN, "the commands and the class path of a spawn may have 65,535 bytes", e);
        }
    }

    @Override
    public void leave() {
        ask(LaunchMessage.of(LaunchMessage.LEAVE, 0, ""));
    }

    @Override
    void reportEnd(int status, String reason) {
        ask(LaunchMessage.of(LaunchMessage.ABORT, status, reason));
    }

    private synchronized byte[] ask(LaunchMessage request) {
        try {
            LaunchMessage reply = Uninterrupted.run(() -> {
                request.writeTo(socket.getOutputStream());
                return LaunchMessage.read(replies, "the launcher");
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
        return new WeftException(ErrorClass.ABORTED, "rank " + rank + " cannot talk to its launcher: " + cause, cause);
    }
}
