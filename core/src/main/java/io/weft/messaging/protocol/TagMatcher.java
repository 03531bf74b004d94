package io.weft.messaging.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Pairs messages with receives, each in the order that they came.
 *
 * <p>Both kinds lie in hash buckets by context and tag, so an exact match does not pass the others. Receives with a
 * wildcard have a queue of their own, and a sequence number decides between that and a bucket. Messages are also linked
 * in their order of arrival, which is what a wildcard searches.
 */
final class TagMatcher {
    static final long EXACT = -1L;
    private static final int BUCKET_BITS = 12;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final @Nullable Bucket[] buckets = new Bucket[1 << BUCKET_BITS];
    private final Chain<Receive> wildcards = new Chain<>();
    private @Nullable Arrival oldest;
    private @Nullable Arrival newest;
    private long sequence;
    private int posted;

    /** A receive that was posted when there was no other, as most blocking ones are. It is in no queue. */
    private @Nullable Receive eldest;

    /** It is the chain of its receives, which saves the busiest path a load. */
    private static final class Bucket extends Chain<Receive> {
        final Chain<Arrival> arrivals = new Chain<>();
    }

    void post(Receive receive) {
        if (posted++ == 0) {
            eldest = receive;
        } else {
            receive.sequence = sequence++;
            queueOf(receive).add(receive);
        }
    }

    /** Takes a receive back, and returns false if it has been matched. */
    boolean withdraw(Receive receive) {
        boolean removed = receive.equals(eldest);
        if (removed) {
            eldest = null;
        } else {
            removed = queueOf(receive).remove(receive);
        }
        posted -= removed ? 1 : 0;
        return removed;
    }

    /** Removes and returns the oldest receive that accepts a message. */
    @Nullable
    Receive takeReceive(long context, long tag) {
        Receive first = eldest;
        if (first != null && first.accepts(context, tag)) {
            eldest = null;
            posted--;
            return first;
        }
        return takeQueued(context, tag);
    }

    private @Nullable Receive takeQueued(long context, long tag) {
        Chain<Receive> exact = bucket(context, tag);
        Receive found = firstAccepting(exact, context, tag);
        Receive wildcard = firstAccepting(wildcards, context, tag);
        if (wildcard != null && (found == null || wildcard.sequence < found.sequence)) {
            wildcards.remove(wildcard);
            posted--;
            return wildcard;
        }
        if (found != null) {
            exact.remove(found);
            posted--;
        }
        return found;
    }

    List<Receive> postedReceives() {
        List<Receive> all = new ArrayList<>();
        if (eldest != null) {
            all.add(eldest);
        }
        wildcards.addAllTo(all);
        for (Bucket bucket : buckets) {
            if (bucket != null) {
                bucket.addAllTo(all);
            }
        }
        return all;
    }

    List<Arrival> arrivals(Predicate<Arrival> chosen) {
        List<Arrival> found = new ArrayList<>();
        for (Arrival arrival = oldest; arrival != null; arrival = arrival.later) {
            if (chosen.test(arrival)) {
                found.add(arrival);
            }
        }
        return found;
    }

    /** Tells whether receives wait and no message does. */
    boolean isHungry() {
        return posted > 0 && oldest == null;
    }

    void add(Arrival arrival) {
        bucket(arrival.context, arrival.tag).arrivals.add(arrival);
        arrival.earlier = newest;
        if (newest == null) {
            oldest = arrival;
        } else {
            newest.later = arrival;
        }
        newest = arrival;
    }

    /** Returns the oldest message that a receive would accept, and leaves it in place. */
    @Nullable
    Arrival findArrival(long context, long tag, long mask) {
        if (oldest == null) {
            return null;
        }
        Chain<Arrival> chain = mask == EXACT ? bucket(context, tag).arrivals : null;
        Arrival arrival = chain == null ? oldest : chain.first();
        while (arrival != null && (arrival.context != context || ((arrival.tag ^ tag) & mask) != 0)) {
            arrival = chain == null ? arrival.later : chain.after(arrival);
        }
        return arrival;
    }

    void remove(Arrival arrival) {
        bucket(arrival.context, arrival.tag).arrivals.remove(arrival);
        if (arrival.earlier == null) {
            oldest = arrival.later;
        } else {
            arrival.earlier.later = arrival.later;
        }
        if (arrival.later == null) {
            newest = arrival.earlier;
        } else {
            arrival.later.earlier = arrival.earlier;
        }
        arrival.earlier = null;
        arrival.later = null;
    }

    private static @Nullable Receive firstAccepting(Chain<Receive> chain, long context, long tag) {
        Receive receive = chain.first();
        while (receive != null && !receive.accepts(context, tag)) {
            receive = chain.after(receive);
        }
        return receive;
    }

    private Chain<Receive> queueOf(Receive receive) {
        return receive.mask == EXACT ? bucket(receive.context, receive.tag) : wildcards;
    }

    private Bucket bucket(long context, long tag) {
        int index = (int) (((context * GOLDEN_RATIO + tag) * GOLDEN_RATIO) >>> (Long.SIZE - BUCKET_BITS));
        Bucket bucket = buckets[index];
        if (bucket == null) {
            bucket = new Bucket();
            buckets[index] = bucket;
        }
        return bucket;
    }
}
