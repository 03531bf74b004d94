package io.weft.messaging.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.function.LongPredicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Every collective has a tag of its own, so a new tag must not cost memory. */
class TagMatcherTest {
    private static final int TAGS = 10_000;

    private final TagMatcher matcher = new TagMatcher();

    @AutoClose
    private final Engines engines = new Engines();

    @Test
    void earlyMessagesWithNewTagsAllocateNothing() {
        Arrival arrival = new Arrival(0);
        assertThat(bytesPerTag(tag -> {
                    boolean early = matcher.takeReceive(0, tag) == null;
                    arrival.describe(0, tag, 0, 0);
                    matcher.add(arrival);
                    boolean found = arrival.equals(matcher.findArrival(0, tag, TagMatcher.EXACT));
                    matcher.remove(arrival);
                    return early && found;
                }))
                .isZero();
    }

    @Test
    void queuedReceivesWithNewTagsAllocateNothing() {
        Engine engine = engines.add(Map.of());
        Receive eldest = new Receive(engine);
        Receive queued = new Receive(engine);
        eldest.mask = TagMatcher.EXACT;
        queued.mask = TagMatcher.EXACT;
        eldest.describe(1, 0, 0, 0);
        matcher.post(eldest);
        assertThat(bytesPerTag(tag -> {
                    queued.describe(0, tag, 0, 0);
                    matcher.post(queued);
                    return tag % 2 == 0 ? matcher.withdraw(queued) : queued.equals(matcher.takeReceive(0, tag));
                }))
                .isZero();
        assertThat(matcher.postedReceives()).containsExactly(eldest);
    }

    /** Rounds down, since loading a class allocates a little. */
    private static long bytesPerTag(LongPredicate matches) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int matched = matches.test(TAGS) ? 0 : -1;
        long before = threads.getCurrentThreadAllocatedBytes();
        for (long tag = 0; tag < TAGS; tag++) {
            matched += matches.test(tag) ? 1 : 0;
        }
        long bytes = threads.getCurrentThreadAllocatedBytes() - before;
        assertThat(matched).isEqualTo(TAGS);
        return bytes / TAGS;
    }
}
