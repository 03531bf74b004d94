package mpi;

import io.weft.mpi.Blocks;
import org.jspecify.annotations.Nullable;

/** A buffer with a count and a displacement for each rank. */
@SuppressWarnings("ArrayRecordComponent")
record VectorBuffer(@Nullable Object buffer, int[] counts, int[] displacements, Datatype type) {
    static final VectorBuffer NONE = new VectorBuffer(null, new int[0], new int[0], MPI.BYTE);

    Blocks blocks(int ranks) {
        return Blocks.of(Buffers.perRank(ranks, counts), Buffers.perRank(ranks, displacements));
    }
}
