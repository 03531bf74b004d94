package io.weft.internal.bootstrap;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.monitor.client.FailureState;
import io.weft.internal.tag.Peer;
import io.weft.internal.util.Encoding;
import io.weft.internal.util.Secret;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** The ranks of other jobs that a rank has met. They are numbered after those of its own job. */
final class JoinedRanks {
    private final int first;
    private final List<Contact> byNumber = new CopyOnWriteArrayList<>();
    private final Map<Long, Integer> numbers = new ConcurrentHashMap<>();

    /** The peers that share a communicator with this rank, and have not ended. The engine's lock guards both sets. */
    private final Set<Peer> watched = new LinkedHashSet<>();

    /** Those that were out of reach at the last audit. Their last frames may have been on another way, and have come since. */
    private final Set<Peer> suspects = new LinkedHashSet<>();

    /** All that it takes to reach a rank. */
    @SuppressWarnings("ArrayRecordComponent")
    record Contact(long identity, Secret secret, byte[] address) {
        static List<Contact> decodeAll(byte[] bytes) throws IOException {
            List<Contact> contacts = new ArrayList<>();
            DataInputStream in = Encoding.reader(bytes);
            do {
                contacts.add(new Contact(in.readLong(), Secret.read(in), Encoding.readField(in)));
            } while (in.available() > 0);
            return contacts;
        }

        byte[] encode() {
            return Encoding.of(out -> {
                out.writeLong(identity);
                out.write(secret.bytes());
                Encoding.writeField(out, address);
            });
        }
    }

    JoinedRanks(int first) {
        this.first = first;
    }

    /** Returns false if the rank is known already. */
    boolean add(Contact contact) {
        if (numbers.containsKey(contact.identity)) {
            return false;
        }
        byNumber.add(contact);
        numbers.put(contact.identity, first + byNumber.size() - 1);
        return true;
    }

    /** Connects to a peer, so that a transport reports its end. No launcher watches both jobs. */
    void watch(Peer peer) {
        watched.add(peer);
        peer.nudge();
    }

    /** Reports the peers that have ended. One that has not said goodbye has died. */
    void audit(FailureState failures) {
        for (Peer peer : List.copyOf(watched)) {
            if (suspects.remove(peer)) {
                watched.remove(peer);
                failures.onEndOfJoinedRank(numberOf(peer.id()), peer);
            } else if (peer.isLost()) {
                suspects.add(peer);
            }
        }
    }

    void sayGoodbye() {
        watched.forEach(Peer::sayGoodbye);
    }

    Contact withNumber(int number) {
        return byNumber.get(number - first);
    }

    int numberOf(long identity) {
        Integer number = numbers.get(identity);
        if (number == null) {
            throw new WeftException(
                    ErrorClass.UNREACHABLE, "rank " + (int) identity + " of another job is not known here");
        }
        return number;
    }
}
