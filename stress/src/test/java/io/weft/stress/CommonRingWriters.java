package io.weft.stress;

import io.weft.internal.transport.ring.RingWriter;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Description;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;

@JCStressTest
@Description("Of two writers that share a ring, each that is told so has written, and neither harms the other's frame")
@Outcome(
        id = {"1, 1, 12", "1, 1, 21", "1, 0, 1", "0, 1, 2"},
        expect = Expect.ACCEPTABLE)
@State
public class CommonRingWriters {
    private final Frames frames = new Frames();
    private final RingWriter first = frames.writer(1);
    private final RingWriter second = frames.writer(2);

    @Actor
    public void writeFirst(III_Result result) {
        result.r1 = Frames.writeInTurn(first, 1, Frames.LONG) ? 1 : 0;
    }

    @Actor
    public void writeSecond(III_Result result) {
        result.r2 = Frames.writeInTurn(second, 2, Frames.LONG) ? 1 : 0;
    }

    @Arbiter
    public void read(III_Result result) {
        result.r3 = frames.read();
    }
}
