package io.weft.stress;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Description;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

@JCStressTest
@Description("Exactly one of two writers gets a free per-pair ring")
@Outcome(
        id = {"true, false", "false, true"},
        expect = Expect.ACCEPTABLE)
@State
public class PairRingClaim {
    private final Frames frames = new Frames();

    @Actor
    public void first(ZZ_Result result) {
        result.r1 = frames.writer(1).tryLock();
    }

    @Actor
    public void second(ZZ_Result result) {
        result.r2 = frames.writer(2).tryLock();
    }
}
