package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.util.Encoding;
import io.weft.internal.util.Version;
import io.weft.memory.Buf;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;

/** Where a group of another job can {@linkplain Communicator#connect connect} to one that {@linkplain Communicator#accept accepts}. */
public final class Port implements AutoCloseable {
    private static final String SCHEME = "weft:";

    private final RankState caller;
    private final Communicator door;
    private final String name;

    /** A context, and how to reach the rank that listens in it. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Contact(long context, byte[] contact) {
        static Contact of(RankState caller) {
            return new Contact(caller.allocateContext(), caller.mpi.self().state.call(caller.rank::contact));
        }

        static Contact decode(byte[] bytes) throws IOException {
            DataInputStream in = Encoding.reader(bytes);
            Version.requireWire(in.readInt(), "the other job");
            return new Contact(in.readLong(), in.readAllBytes());
        }

        byte[] encode() {
            return Encoding.of(out -> {
                out.writeInt(Version.WIRE);
                out.writeLong(context);
                out.write(contact);
            });
        }
    }

    Port(RankState caller) {
        Contact contact = Contact.of(caller);
        this.caller = caller;
        this.door = new Communicator(caller, caller.mpi.self().state.teams.withContext(contact.context));
        this.name = SCHEME + Base64.getUrlEncoder().withoutPadding().encodeToString(contact.encode());
    }

    /** Returns the text by which others connect. It holds the job's secret, so keep it from strangers. */
    public String name() {
        return name;
    }

    /** Takes no more calls. Communicators that were made through the port go on. */
    @Override
    public void close() {
        door.close();
    }

    /** A caller that has given up meanwhile does not confirm, and is passed over. */
    LeaderChannel answer(RankState acceptor) {
        if (door.state.closed || !acceptor.equals(caller)) {
            throw caller.rank.error(ErrorClass.PORT, "accept on a port that is closed, or another rank's");
        }
        while (true) {
            try {
                Contact contact = Contact.decode(door.receiveBytes(0, 0));
                Communicator line = pair(caller, contact, contact.context);
                line.send(Buf.EMPTY, 0, 0, SendMode.BUFFERED);
                awaitWord(line);
                return new LeaderChannel(line, 0, 0);
            } catch (IOException | WeftException e) {
                if (e instanceof WeftException known
                        && (known.errorClass() == ErrorClass.ABORTED
                                || known.errorClass() == ErrorClass.STATE
                                || known.errorClass() == ErrorClass.INTERRUPTED
                                || door.state.closed)) {
                    throw known;
                }
                caller.engine.log().warn("accept passes over a caller: " + e.getMessage());
            }
        }
    }

    static LeaderChannel call(RankState caller, String name) {
        try {
            if (!name.strip().startsWith(SCHEME)) {
                throw new IOException("its name does not begin with " + SCHEME);
            }
            Contact theirs =
                    Contact.decode(Base64.getUrlDecoder().decode(name.strip().substring(SCHEME.length())));
            Contact own = Contact.of(caller);
            pair(caller, theirs, theirs.context).send(Buf.of(own.encode()), 0, 0, SendMode.BUFFERED);
            Communicator line = pair(caller, theirs, own.context);
            awaitWord(line);
            line.send(Buf.EMPTY, 0, 0, SendMode.BUFFERED);
            return new LeaderChannel(line, 0, 0);
        } catch (IOException | IllegalArgumentException | WeftException e) {
            if (e instanceof WeftException known && known.errorClass() == ErrorClass.INTERRUPTED) {
                throw known;
            }
            String reason = e instanceof EOFException ? "its name is cut short" : e.getMessage();
            throw caller.rank.error(ErrorClass.PORT, "cannot connect to the port: " + reason, e);
        }
    }

    private static Communicator pair(RankState caller, Contact other, long context) {
        Communicator self = caller.mpi.self();
        caller.lock();
        try {
            int[] admitted = caller.rank.admit(other.contact);
            return new Communicator(
                    caller, Teams.between(self.state.team.withContext(context), Arrays.copyOf(admitted, 1), true));
        } finally {
            caller.unlock();
        }
    }

    private static void awaitWord(Communicator line) throws IOException {
        Settings settings = line.caller.engine.settings();
        long limit = settings.get(Setting.HANDSHAKE_TIMEOUT);
        long start = System.nanoTime();
        Request word = line.receiveAsync(Buf.EMPTY, 0, 0);
        line.caller.drive(
                () -> word.hasEnded() || line.state.peers.peer(0).isLost() || System.nanoTime() - start > limit, true);
        if (!word.test() && word.cancel()) {
            word.free();
            throw new IOException(
                    System.nanoTime() - start > limit
                            ? "nobody has answered within " + settings.assignment(Setting.HANDSHAKE_TIMEOUT)
                            : "its process has gone");
        }
    }
}
