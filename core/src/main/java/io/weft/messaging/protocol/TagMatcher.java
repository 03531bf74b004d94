package io.weft.messaging.protocol;

import java.util.ArrayDeque;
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

    /** Emptied buckets are used again, since every collective brings a new tag. */
    private final ArrayDeque<Bucket> spare = new ArrayDeque<>();

    private @Nullable Arrival oldest;
    private @Nullable Arrival newest;
    private long sequence;
    private int posted;

    /** A receive that was posted when there was no other, as most blocking ones are. It is in no queue. */
    private @Nullable Receive eldest;

    /** It is the chain of its receives, which saves the busiest path a load. */
    private static final class Bucket extends Chain<Receive> {
        final Chain<Arrival> arrivals = new Chain<>();
        int index;
    }

    void post(Receive receive) {
        if (posted++ == 0) {
            eldest = receive;
        } else {
            receive.sequence = sequence++;
            (receive.mask == EXACT ? open(receive) : wildcards).add(receive);
        }
    }

    /** Takes a receive back, and returns false if it has been matched. */
    boolean withdraw(Receive receive) {
        boolean removed = receive.equals(eldest);
        if (removed) {
            eldest = null;
        } else if (receive.mask == EXACT) {
            Bucket bucket = open(receive);
            removed = bucket.remove(receive);
            closeIfEmpty(bucket);
        } else {
            removed = wildcards.remove(receive);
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
        Bucket exact = buckets[indexOf(context, tag)];
        Receive found = exact == null ? null : firstAccepting(exact, context, tag);
        Receive wildcard = firstAccepting(wildcards, context, tag);
        if (wildcard != null && (found == null || wildcard.sequence < found.sequence)) {
            wildcards.remove(wildcard);
            posted--;
            return wildcard;
        }
        if (exact != null && found != null) {
            exact.remove(found);
            closeIfEmpty(exact);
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
        open(arrival).arrivals.add(arrival);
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
        Chain<Arrival> chain = null;
        if (mask == EXACT) {
            Bucket bucket = buckets[indexOf(context, tag)];
            if (bucket == null) {
                return null;
            }
            chain = bucket.arrivals;
        }
        Arrival arrival = chain == null ? oldest : chain.first();
        while (arrival != null && (arrival.context != context || ((arrival.tag ^ tag) & mask) != 0)) {
            arrival = chain == null ? arrival.later : chain.after(arrival);
        }
        return arrival;
    }

    void remove(Arrival arrival) {
        Bucket bucket = open(arrival);
        bucket.arrivals.remove(arrival);
        closeIfEmpty(bucket);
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

    private Bucket open(Envelope envelope) {
        int index = indexOf(envelope.context, envelope.tag);
        Bucket bucket = buckets[index];
        if (bucket == null) {
            bucket = spare.isEmpty() ? new Bucket() : spare.pop();
            bucket.index = index;
            buckets[index] = bucket;
        }
        return bucket;
    }

    private void closeIfEmpty(Bucket bucket) {
        if (bucket.first() == null && bucket.arrivals.first() == null) {
            buckets[bucket.index] = null;
            spare.push(bucket);
        }
    }

    private static int indexOf(long context, long tag) {
        return (int) (((context * GOLDEN_RATIO + tag) * GOLDEN_RATIO) >>> (Long.SIZE - BUCKET_BITS));
    }
}
