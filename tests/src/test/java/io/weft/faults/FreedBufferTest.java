package io.weft.faults;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;
import io.weft.testing.OverTransports;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;

/** A sender that frees its buffer too soon makes the receive fail, which then holds nothing else of the sender's. */
@OverTransports({"local", "shm", "tcp", "ud"})
@ParameterizedClass
record FreedBufferTest(String transport) {
    /** The C library hands the smaller size out again at once, and unmaps the larger. */
    private static final int[] SIZES = {140_000, 40 << 20, 140_000};

    private void freeInFlight(Function<Communicator, Function<Buf, Request>> transfer) {
        Map<String, String> settings = Map.of("tls", transport, "single_copy", "always", "broadcast_algorithm", "tree");
        Mpi.run(2, settings, world -> {
            for (int size : SIZES) {
                Function<Buf, Request> start = transfer.apply(world.duplicate());
                try (Arena other = Arena.ofShared()) {
                    if (world.rank() == 0) {
                        Arena arena = Arena.ofShared();
                        Request send = start.apply(Buf.of(arena.allocate(size).fill((byte) 1)));
                        arena.close();
                        other.allocate(size).fill((byte) 9);
                        world.barrier();
                        assertFails(ErrorClass.BUFFER, send::await, "the buffer was lost");
                    } else {
                        world.barrier();
                        MemorySegment got = other.allocate(size);
                        assertFails(
                                ErrorClass.PEER_FAILED, start.apply(Buf.of(got))::await, "rank 0 failed in the middle");
                        assertThat(got.get(ValueLayout.JAVA_BYTE, size / 2)).isZero();
                    }
                    world.barrier();
                }
            }
        });
    }

    @Test
    void aReceiveFailsIfItsSenderHasFreedTheBuffer() {
        freeInFlight(
                pair -> buffer -> pair.rank() == 0 ? pair.sendAsync(buffer, 1, 0) : pair.receiveAsync(buffer, 0, 0));
    }

    @Test
    void aBroadcastFailsIfItsRootHasFreedTheBuffer() {
        freeInFlight(pair -> buffer -> pair.async(all -> all.broadcast(buffer, 0)));
    }
}
