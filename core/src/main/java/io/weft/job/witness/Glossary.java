package io.weft.job.witness;

import io.weft.job.arbiter.Ledger;
import io.weft.messaging.protocol.Arrival;
import io.weft.messaging.progress.Wait;
import java.util.List;
import java.util.Optional;

/** Knows what the contexts and tags of a rank's messages mean to its program. */
public interface Glossary {
    /** Returns words such as "with tag 7 on world". */
    String label(long context, long tag, long mask);

    /** Returns the name of the communicator that has a context. */
    String name(long context);

    /** Tells whether the program itself sends in a context, as opposed to a collective. */
    boolean isOfProgram(long context);

    /** Says in what a message differs from a receive, if that is one thing only. */
    Optional<String> soleDifference(Wait receive, Arrival message);

    List<Ledger.Course> courses();

    /** Returns how many requests the program has neither awaited nor freed. */
    int unawaited();
}
