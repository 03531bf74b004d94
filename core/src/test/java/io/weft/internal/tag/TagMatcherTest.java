package io.weft.internal.tag;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TagMatcherTest {
    private static final int TAGS = 10_000;

    private final TagMatcher matcher = new TagMatcher();

    @AutoClose
    private final Engines engines = new Engines();

    @Test
    void matchesAreThoseOfASearchThroughTwoLists() {
        TagEngine engine = engines.add(Map.of());
        SplittableRandom random = new SplittableRandom(1);
        List<Receive> receives = new ArrayList<>();
        List<UnexpectedMessage> messages = new ArrayList<>();
        for (int step = 0; step < 200_000; step++) {
            long context = random.nextInt(2);
            long tag = random.nextInt(64);
            // Phases fill one queue and then the other. There are more masks than indexes.
            if (random.nextInt(10) < (step / 500 % 2 == 0 ? 7 : 3)) {
                Receive expected = takeFirst(receives, receive -> receive.accepts(context, tag));
                assertThat(matcher.posted.take(context, tag)).isSameAs(expected);
                if (expected == null) {
                    messages.add(new UnexpectedMessage(0));
                    messages.getLast().describe(context, tag, 0, 0);
                    matcher.unexpected.add(messages.getLast());
                }
            } else if (random.nextInt(20) == 0 && !receives.isEmpty()) {
                Receive withdrawn = receives.remove(random.nextInt(receives.size()));
                assertThat(List.of(matcher.posted.remove(withdrawn), matcher.posted.remove(withdrawn)))
                        .containsExactly(true, false);
            } else {
                Receive receive = new Receive(engine);
                receive.describe(context, tag, 0, 0);
                receive.mask = ~(long) random.nextInt(12) << (random.nextInt(2) * 4);
                UnexpectedMessage expected =
                        takeFirst(messages, message -> receive.accepts(message.context, message.tag));
                assertThat(matcher.takeArrival(context, tag, receive.mask)).isSameAs(expected);
                if (expected == null) {
                    receives.add(receive);
                    matcher.posted.add(receive);
                }
            }
        }
    }

    private static <T> T takeFirst(List<T> list, Predicate<T> wanted) {
        T found = list.stream().filter(wanted).findFirst().orElse(null);
        list.remove(found);
        return found;
    }

    /** Every collective has a tag of its own, so a new tag must not cost memory. */
    @Test
    void earlyMessagesWithNewTagsAllocateNothing() {
        UnexpectedMessage message = new UnexpectedMessage(0);
        assertThat(bytesPerTag(tag -> {
                    boolean early = matcher.posted.take(0, tag) == null;
                    message.describe(0, tag, 0, 0);
                    matcher.unexpected.add(message);
                    boolean found = message.equals(matcher.unexpected.find(0, tag, TagMatcher.EXACT));
                    matcher.unexpected.remove(message);
                    return early && found;
                }))
                .isZero();
    }

    @Test
    void queuedReceivesWithNewTagsAllocateNothing() {
        TagEngine engine = engines.add(Map.of());
        Receive eldest = new Receive(engine);
        Receive queued = new Receive(engine);
        eldest.mask = TagMatcher.EXACT;
        queued.mask = TagMatcher.EXACT;
        eldest.describe(1, 0, 0, 0);
        matcher.posted.add(eldest);
        assertThat(bytesPerTag(tag -> {
                    queued.describe(0, tag, 0, 0);
                    matcher.posted.add(queued);
                    return tag % 2 == 0 ? matcher.posted.remove(queued) : queued.equals(matcher.posted.take(0, tag));
                }))
                .isZero();
        assertThat(matcher.posted.toList()).containsExactly(eldest);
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
