package io.weft.internal.tag;

import io.weft.internal.util.LongMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** The contexts in which no receive will be posted again. A message that finds no receive there is dropped. */
public final class RetiredContexts {
    /** A message is never this many closed communicators late, and a job may close any number. */
    private static final int MOST_CONTEXTS = 16_384;

    private static final int MOST_EXAMPLES = 16;

    private final LongMap<Boolean> contexts = new LongMap<>();
    private final Queue<Long> oldestFirst = new ArrayDeque<>(1);
    private final List<UnexpectedMessage> examples = new ArrayList<>();
    private long drops;

    RetiredContexts() {}

    void add(long context) {
        if (!contains(context)) {
            contexts.put(context, true);
            oldestFirst.add(context);
        }
        if (oldestFirst.size() > MOST_CONTEXTS) {
            contexts.remove(oldestFirst.remove());
        }
    }

    boolean contains(long context) {
        return contexts.get(context) != null;
    }

    void noteDrop(Peer sender, long context, long tag, long size) {
        if (drops++ < MOST_EXAMPLES) {
            UnexpectedMessage example = new UnexpectedMessage(0);
            example.describe(context, tag, 0, size);
            example.peer = sender;
            examples.add(example);
        }
    }

    /** Returns the first few messages that were dropped, without their bytes. */
    public List<UnexpectedMessage> examples() {
        return List.copyOf(examples);
    }

    /** Returns how many messages were dropped beyond the {@link #examples}. */
    public long otherDrops() {
        return drops - examples.size();
    }
}
