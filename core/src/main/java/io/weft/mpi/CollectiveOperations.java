package io.weft.mpi;

import io.weft.memory.Buf;
import io.weft.memory.Op;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The collectives on buffers. Called on a {@link Communicator} they block; {@link Communicator#async} and
 * {@link Communicator#prepare} make any of them non-blocking or persistent.
 *
 * <p>All ranks must make the same collective calls in the same order and form, with the same root and sizes. A form with one
 * buffer works in place. If two buffers overlap, the input is copied first. A bad argument leaves the communicator as
 * it was, but after a blocking collective has failed or was interrupted half way, further collectives on it are refused.
 *
 * <p>For one placement of the ranks, a floating-point reduction gives the same bits in every form of its call, whatever the
 * length of the buffer, its kind, and the transport.
 *
 * <p>On an intercommunicator each group gets what the other gives, and there are no scans. The root passes {@link Mpi#ROOT}, the
 * rest of its group {@link Mpi#PROC_NULL}, and the other group the root's rank. There, and among neighbors, a buffer of equal
 * blocks must have exactly their size.
 */
public sealed interface CollectiveOperations permits Communicator {
    /** Returns when every rank has called it. */
    void barrier();

    /** Copies the root's buffer to every other rank's, which must be of the same size. */
    void broadcast(Buf buffer, int root);

    /** Combines the ranks' data, element by element, into the root's result. The other ranks may give null. */
    void reduce(Buf data, @Nullable Buf result, Op op, int root);

    /** Reduces in place: the root's buffer gets the result, and the others' stay as they are. */
    void reduce(Buf buffer, Op op, int root);

    /** Combines the ranks' data, element by element, into every rank's result. All get the same bits. */
    void allReduce(Buf data, Buf result, Op op);

    /** Reduces to every rank, in place. */
    void allReduce(Buf buffer, Op op);

    /** Gives each rank the combination of the data of the ranks up to and including itself. */
    void scan(Buf data, Buf result, Op op);

    /** Scans in place. */
    void scan(Buf buffer, Op op);

    /** Gives each rank the combination of the data of the ranks before it. Rank 0's result stays as it is. */
    void exclusiveScan(Buf data, Buf result, Op op);

    /** Scans exclusively, in place. */
    void exclusiveScan(Buf buffer, Op op);

    /** Reduces data that consists of one equal block per rank, and gives each rank its block of the result. */
    void reduceScatter(Buf data, Buf result, Op op);

    /** Reduces and scatters equal blocks in place. A rank's block of the result goes to the start of its buffer. */
    void reduceScatter(Buf buffer, Op op);

    /** Reduces, and gives each rank its block of the result. The blocks must follow each other. */
    void reduceScatter(Buf data, Blocks blocks, Buf result, Op op);

    /** Reduces and scatters blocks in place. A rank's block of the result goes to the start of its buffer. */
    void reduceScatter(Buf buffer, Blocks blocks, Op op);

    /** Puts each rank's data, all of one size, into the root's buffer in rank order. The other ranks may give null. */
    void gather(Buf data, @Nullable Buf all, int root);

    /** Gathers in place: the root gives the whole buffer with its own block in it, and the others their block. */
    void gather(Buf buffer, int root);

    /** Puts each rank's data into its block of the root's buffer. The other ranks may give null for both. */
    void gather(Buf data, @Nullable Buf all, @Nullable Blocks blocks, int root);

    /** Gathers blocks in place: the root gives the whole buffer, and the others their block and any blocks. */
    void gather(Buf buffer, @Nullable Blocks blocks, int root);

    /** Puts each rank's data, all of one size, into every rank's buffer in rank order. */
    void allGather(Buf data, Buf all);

    /** Gathers equal blocks to every rank, in place: each gives the whole buffer with its own block in it. */
    void allGather(Buf all);

    /** Puts each rank's data into its block of every rank's buffer. */
    void allGather(Buf data, Buf all, Blocks blocks);

    /** Gathers blocks to every rank, in place. */
    void allGather(Buf all, Blocks blocks);

    /** Fills each rank's buffer, all of one size, from the root's data in rank order. The others may give null. */
    void scatter(@Nullable Buf all, Buf buffer, int root);

    /** Scatters in place: the root gives the whole buffer and keeps its block there, and the others their block. */
    void scatter(Buf buffer, int root);

    /** Fills each rank's buffer with its block of the root's data. The other ranks may give null for both. */
    void scatter(@Nullable Buf all, @Nullable Blocks blocks, Buf buffer, int root);

    /** Scatters blocks in place: the root gives the whole buffer, and the others their block and any blocks. */
    void scatter(Buf buffer, @Nullable Blocks blocks, int root);

    /** Sends the i-th of the equal blocks of the data to rank i, and puts what rank i sends into the i-th block. */
    void allToAll(Buf data, Buf buffer);

    /** Exchanges equal blocks in place, at the price of a copy. */
    void allToAll(Buf buffer);

    /** Exchanges blocks of any size. What rank i sends to rank j must be as large as j's block for i. */
    void allToAll(Buf data, Blocks sent, Buf buffer, Blocks received);

    /** Exchanges blocks in place, at the price of a copy. */
    void allToAll(Buf buffer, Blocks blocks);

    /** Exchanges one buffer of any type with each rank: MPI's w form. The two lists may be the same. */
    void allToAll(List<Buf> data, List<Buf> buffers);

    /** Sends the data to each destination of the {@link Topology}, and puts what the sources send into equal blocks. */
    void neighborAllGather(Buf data, Buf all);

    /** Gathers from the neighbors into blocks of any size. */
    void neighborAllGather(Buf data, Buf all, Blocks blocks);

    /** Sends one of the equal blocks to each destination of the {@link Topology}, and receives one from each source. */
    void neighborAllToAll(Buf data, Buf buffer);

    /** Exchanges blocks of any size with the neighbors. */
    void neighborAllToAll(Buf data, Blocks sent, Buf buffer, Blocks received);

    /** Exchanges one buffer of any type with each neighbor. */
    void neighborAllToAll(List<Buf> data, List<Buf> buffers);
}
