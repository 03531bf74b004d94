package io.weft.job;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.testing.Command;
import io.weft.testing.OverTransports;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;

/** Each of the two ranks takes a little over 2 GiB of memory. */
@Tag("extended")
public class HugeMessageTest {
    private static final long INTS = (1L << 29) + 5;

    @ParameterizedTest
    @OverTransports("sm")
    void messagesOverTwoGibibytesArriveIntact(String transport) {
        assertThat(Command.job(2, HugeMessageTest.class)
                        .optimized()
                        .with("UCX_TLS", transport)
                        .run()
                        .succeeded()
                        .lines())
                .containsExactly("intact", "intact");
    }

    public static void main(String[] arguments) {
        try (Mpi mpi = Mpi.init();
                Arena arena = Arena.ofShared()) {
            Communicator world = mpi.world();
            MemorySegment memory = arena.allocate(JAVA_INT, INTS);
            Buf ints = Buf.of(memory).as(Datatype.INT, INTS);
            for (long i = 0; i < INTS && world.rank() == 0; i++) {
                memory.setAtIndex(JAVA_INT, i, (int) i);
            }
            world.broadcast(ints, 0);
            world.reduce(ints, Op.SUM, 1);
            if (world.rank() == 1) {
                world.send(ints, 0, 0);
            } else {
                assertThat(world.receive(Buf.of(memory), 1, 0).count()).isEqualTo(INTS * Integer.BYTES);
            }
            for (long i = 0; i < INTS; i++) {
                if (memory.getAtIndex(JAVA_INT, i) != 2 * i) {
                    throw new AssertionError("int " + i + " is " + memory.getAtIndex(JAVA_INT, i));
                }
            }
            System.out.println("intact");
        }
    }
}
