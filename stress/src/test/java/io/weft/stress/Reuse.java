package io.weft.stress;

import io.weft.internal.transport.ring.RingWriter;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Description;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

@JCStressTest
@Description("A slot and its data are written again only once the reader has finished with them")
@Outcome(
        id = {"0, 123456", "1, 1234567"},
        expect = Expect.ACCEPTABLE)
@State
public class Reuse {
    private final Frames frames = new Frames();
    private final RingWriter writer = frames.writer(1);

    /** Leaves the ring full, on its second lap of the data. */
    public Reuse() {
        for (int number = 1; number <= 6; number++) {
            if (number % 2 == 1) {
                frames.read();
            }
            Frames.write(writer, number, Frames.LONG);
        }
    }

    @Actor
    public void write(II_Result result) {
        result.r1 = Frames.write(writer, 7, Frames.LONG) ? 1 : 0;
    }

    @Actor
    public void read() {
        frames.read();
    }

    @Arbiter
    public void readTheRest(II_Result result) {
        result.r2 = frames.read();
    }
}
