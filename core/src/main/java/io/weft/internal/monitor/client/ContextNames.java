package io.weft.internal.monitor.client;

import io.weft.internal.monitor.RankSummary;
import io.weft.internal.progress.Wait;
import io.weft.internal.tag.UnexpectedMessage;
import java.util.List;
import java.util.Optional;

/** Knows what the contexts and tags of a rank's messages mean to its program. */
public interface ContextNames {
    /** Returns words such as "with tag 7 on world". */
    String label(long context, long tag, long mask);

    /** Returns the name of the communicator that has a context. */
    String name(long context);

    /** Tells whether the program itself sends in a context, as opposed to a collective. */
    boolean isOfProgram(long context);

    /** Says in what a message differs from a receive, if that is one thing only. */
    Optional<String> soleDifference(Wait receive, UnexpectedMessage message);

    List<RankSummary.Course> courses();

    /** Returns how many requests the program has neither awaited nor freed. */
    int unawaited();
}
