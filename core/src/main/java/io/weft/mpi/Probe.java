package io.weft.mpi;

import io.weft.internal.monitor.client.FailureState;
import io.weft.internal.progress.Completion;
import io.weft.internal.progress.Condition;
import io.weft.internal.progress.Wait;
import io.weft.internal.tag.Envelope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** That a message has come. Asking throws if none can come any more. */
record Probe(CommunicatorState owner, Wait wanted) implements Condition {
    @Nullable
    Envelope find() {
        return owner.caller.engine.peek(wanted.context(), wanted.tag(), wanted.mask());
    }

    @Override
    public boolean isMet() {
        if (find() != null) {
            return true;
        }
        Completion.Failure obstacle = owner.caller.failures.version() == 0 ? null : obstacle();
        if (obstacle != null) {
            throw owner.error("probe", obstacle);
        }
        return false;
    }

    private Completion.@Nullable Failure obstacle() {
        long source = wanted.peer();
        if (owner.caller.failures.isRevoked(wanted.context())) {
            return FailureState.revocation();
        } else if (source == Wait.ANY_PEER) {
            return owner.freshDeath();
        }
        int rank = owner.caller.rank.numberOf(source);
        return owner.peers.dead().contains(rank)
                ? owner.caller.rank.deathOf(rank)
                : owner.peers.finishOf((int) (wanted.tag() >> Integer.SIZE));
    }

    @Override
    public boolean explain(List<Wait> waits) {
        return waits.add(wanted);
    }
}
