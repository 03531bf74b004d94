package io.weft.mpi;

import io.weft.internal.progress.Wait;
import java.util.List;

/** Several requests as one, which has the status of the last. */
record CompositeActivity(List<Request> parts) implements Activity {
    @Override
    public boolean isMet() {
        return parts.stream().allMatch(Request::hasEnded);
    }

    @Override
    public boolean isConfined() {
        return parts.stream().anyMatch(Request::isConfined);
    }

    @Override
    public boolean explain(List<Wait> waits) {
        return Request.explainAll(parts, waits);
    }

    @Override
    public Status finish() {
        parts.forEach(Request::giveUpIfHindered);
        parts.forEach(Request::resolve);
        return parts.stream().map(Request::outcome).reduce(Status.EMPTY, (_, later) -> later);
    }
}
