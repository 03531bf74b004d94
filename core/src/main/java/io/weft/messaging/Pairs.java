package io.weft.messaging;

import java.util.HashMap;
import java.util.Map;

/**
 * Pairs the connections of {@link Worker#connectPaired}. Each side numbers those that it opens to a worker from 1 on. The one that comes in
 * with a number delivers its stream to the one that went out with it. Every method needs the lock.
 */
final class Pairs {
    /** So many connections may wait for a partner before those that end with unread data are given up. */
    private static final int MOST_WAITING = 1024;

    private final Map<Long, Long> opened = new HashMap<>();
    private final Map<Key, Connection> outgoing = new HashMap<>();
    private final Map<Key, Connection> incoming = new HashMap<>();

    record Key(long worker, long number) {}

    /** Returns the number of a new connection to a worker. */
    long addOutgoing(Connection connection, long worker) {
        Key key = new Key(worker, opened.merge(worker, 1L, Long::sum));
        connection.pairKey = key;
        Connection other = incoming.remove(key);
        if (other == null) {
            outgoing.put(key, connection);
        } else {
            other.partner = connection;
            other.stream.moveTo(connection.stream);
        }
        return key.number;
    }

    void addIncoming(Connection connection, long worker, long number) {
        Key key = new Key(worker, number);
        connection.pairKey = key;
        connection.partner = outgoing.remove(key);
        if (number > opened.getOrDefault(worker, 0L)) {
            incoming.put(key, connection);
        }
    }

    void onEnd(Connection connection) {
        outgoing.remove(connection.pairKey, connection);
        if (!connection.stream.isReadable() || incoming.size() > MOST_WAITING) {
            incoming.remove(connection.pairKey, connection);
        }
    }
}
