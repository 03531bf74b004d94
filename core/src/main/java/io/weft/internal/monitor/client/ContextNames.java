package io.weft.internal.monitor.client;

import io.weft.internal.monitor.RankSummary;
import io.weft.internal.progress.Wait;
import io.weft.internal.tag.UnexpectedMessage;
import java.util.List;
import java.util.Optional;

/** Translates contexts and tags into the program's terms, for reports. */
public interface ContextNames {
    /** Returns words such as "with tag 7 on world". */
    String label(long context, long tag, long mask);

    /** Returns the name of the communicator that has a context. */
    String name(long context);

    /** Tells whether the program itself sends in a context, as opposed to a collective. */
    boolean isOfProgram(long context);

    /** Names the field in which a message differs from a receive, if there is exactly one. */
    Optional<String> soleDifference(Wait receive, UnexpectedMessage message);

    List<RankSummary.CollectiveHistory> collectiveHistories();

    /** Returns how many requests the program has neither awaited nor freed. */
    int unawaited();
}
