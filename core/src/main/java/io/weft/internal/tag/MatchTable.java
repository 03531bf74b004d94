package io.weft.internal.tag;

import org.jspecify.annotations.Nullable;

/**
 * A hash table of queues, with one queue for each context and for each value of the tag's bits under a mask. Every
 * operation takes constant time, and allocates nothing once the table has been as full before.
 */
@SuppressWarnings("ReferenceEquality")
final class MatchTable<T extends Envelope> {
    private static final int FIRST_BUCKET_BITS = 4;
    private static final int MOST_SPARE_QUEUES = 4096;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private long mask;
    private int bucketBits = FIRST_BUCKET_BITS;
    private @Nullable Queue<T>[] buckets = newBuckets(FIRST_BUCKET_BITS);
    private int queues;

    /** Emptied queues are used again, since every collective brings a new tag. */
    private @Nullable Queue<T> spare;

    private int spares;

    /** A member's place in one table. */
    static final class Node<T> {
        final T member;
        private @Nullable Queue<T> queue;
        private @Nullable Node<T> previous;
        private @Nullable Node<T> next;

        Node(T member) {
            this.member = member;
        }
    }

    private static final class Queue<T> {
        long context;
        long bits;

        @Nullable
        Node<T> head;

        @Nullable
        Node<T> tail;

        @Nullable
        Queue<T> nextInBucket;
    }

    MatchTable(long mask) {
        this.mask = mask;
    }

    @SuppressWarnings("unchecked")
    private static <T> @Nullable Queue<T>[] newBuckets(int bits) {
        return (Queue<T>[]) new Queue<?>[1 << bits];
    }

    long mask() {
        return mask;
    }

    /** Needs an empty table. */
    void setMask(long newMask) {
        mask = newMask;
    }

    boolean isEmpty() {
        return queues == 0;
    }

    /** Returns the oldest member that agrees with a context, and with a tag under the mask. */
    @Nullable
    T first(long context, long tag) {
        Queue<T> queue = find(context, tag & mask);
        return queue == null || queue.head == null ? null : queue.head.member;
    }

    void add(Node<T> node) {
        long bits = node.member.tag & mask;
        Queue<T> queue = find(node.member.context, bits);
        if (queue == null) {
            queue = open(node.member.context, bits);
        }
        node.queue = queue;
        node.previous = queue.tail;
        if (queue.tail == null) {
            queue.head = node;
        } else {
            queue.tail.next = node;
        }
        queue.tail = node;
    }

    void remove(Node<T> node) {
        Queue<T> queue = node.queue;
        if (queue == null) {
            return;
        }
        if (node.previous == null) {
            queue.head = node.next;
        } else {
            node.previous.next = node.next;
        }
        if (node.next == null) {
            queue.tail = node.previous;
        } else {
            node.next.previous = node.previous;
        }
        node.queue = null;
        node.previous = null;
        node.next = null;
        if (queue.head == null) {
            close(queue);
        }
    }

    private @Nullable Queue<T> find(long context, long bits) {
        Queue<T> queue = buckets[indexOf(context, bits)];
        while (queue != null && (queue.bits != bits || queue.context != context)) {
            queue = queue.nextInBucket;
        }
        return queue;
    }

    private Queue<T> open(long context, long bits) {
        if (++queues > buckets.length) {
            grow();
        }
        Queue<T> queue = spare;
        if (queue == null) {
            queue = new Queue<>();
        } else {
            spare = queue.nextInBucket;
            spares--;
        }
        queue.context = context;
        queue.bits = bits;
        insert(queue);
        return queue;
    }

    private void insert(Queue<T> queue) {
        int index = indexOf(queue.context, queue.bits);
        queue.nextInBucket = buckets[index];
        buckets[index] = queue;
    }

    private void close(Queue<T> queue) {
        int index = indexOf(queue.context, queue.bits);
        Queue<T> before = null;
        for (Queue<T> each = buckets[index]; each != null && each != queue; each = each.nextInBucket) {
            before = each;
        }
        if (before == null) {
            buckets[index] = queue.nextInBucket;
        } else {
            before.nextInBucket = queue.nextInBucket;
        }
        queues--;
        if (spares < MOST_SPARE_QUEUES) {
            queue.nextInBucket = spare;
            spare = queue;
            spares++;
        }
    }

    private void grow() {
        @Nullable Queue<T>[] old = buckets;
        buckets = newBuckets(++bucketBits);
        for (Queue<T> first : old) {
            for (Queue<T> queue = first; queue != null; ) {
                Queue<T> following = queue.nextInBucket;
                insert(queue);
                queue = following;
            }
        }
    }

    private int indexOf(long context, long bits) {
        long key = context * GOLDEN_RATIO + bits;
        return (int) (((key ^ key >>> Integer.SIZE) * GOLDEN_RATIO) >>> (Long.SIZE - bucketBits));
    }
}
