package io.weft.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Agreement;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The job of the {@link Campaign}. It checks every result, recovers from deaths, and runs until a file appears. Each
 * rank then prints the ranks that are left.
 */
public final class Survivor {
    private static final int SOUND = 1;
    private static final int FINISHED = 2;

    private Survivor() {}

    public static void main(String[] arguments) {
        try (Mpi mpi = Mpi.init()) {
            Communicator alive = mpi.world().shrink();
            for (int round = 0; ; round++) {
                int flags = (tryRound(alive, round) ? SOUND : 0) | (Files.exists(Path.of(arguments[0])) ? FINISHED : 0);
                Agreement agreement = alive.agree(flags);
                if (agreement.hasNewFailures() || (agreement.flags() & SOUND) == 0) {
                    try (Communicator broken = alive) {
                        alive = broken.shrink();
                    }
                } else if ((agreement.flags() & FINISHED) != 0) {
                    System.out.println(Arrays.toString(members(alive)));
                    return;
                }
            }
        }
    }

    private static int[] members(Communicator alive) {
        return IntStream.range(0, alive.size())
                .map(rank -> alive.group()
                        .translate(rank, alive.mpi().world().group())
                        .orElseThrow())
                .toArray();
    }

    private static boolean tryRound(Communicator alive, int round) {
        int[] members = members(alive);
        int own = members[alive.rank()];
        int source = Math.floorMod(alive.rank() - 1, alive.size());
        int length = 1 << (round % 17);
        try {
            int[] received = new int[length];
            alive.sendReceive(
                    Buf.of(values(own, round, length)),
                    (alive.rank() + 1) % alive.size(),
                    round,
                    Buf.of(received),
                    round % 2 == 0 ? source : Mpi.ANY_SOURCE,
                    round);
            assertThat(received).isEqualTo(values(members[source], round, length));
            int root = round % alive.size();
            int[] spread = values(own, round, length);
            alive.broadcast(spread, root);
            assertThat(spread).isEqualTo(values(members[root], round, length));
            assertThat(alive.allReduce(own + round, Op.SUM))
                    .isEqualTo(Arrays.stream(members).sum() + round * members.length);
            int[] gathered = new int[members.length];
            alive.allGather(Buf.of(new int[] {own}), Buf.of(gathered));
            assertThat(gathered).isEqualTo(members);
            return true;
        } catch (WeftException e) {
            if (e.errorClass() != ErrorClass.PEER_FAILED && e.errorClass() != ErrorClass.REVOKED) {
                throw e;
            }
            alive.revoke();
            return false;
        }
    }

    private static int[] values(int rank, int round, int length) {
        return IntStream.range(0, length)
                .map(index -> 31 * index + 1009 * rank + round)
                .toArray();
    }
}
