package io.weft.stress;

import io.weft.internal.transport.ring.RingWriter;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Description;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;

@JCStressTest
@Description("A frame that the reader sees is whole, and so is the one before it")
@Outcome(
        id = {"0", "1", "12"},
        expect = Expect.ACCEPTABLE)
@State
public class Publication {
    private final Frames frames = new Frames();
    private final RingWriter writer = frames.writer(1);

    @Actor
    public void write() {
        Frames.write(writer, 1, Frames.INLINE);
        Frames.write(writer, 2, Frames.LONG);
    }

    @Actor
    public void read(I_Result result) {
        result.r1 = frames.read();
    }
}
