package io.weft.c;

import static java.util.Objects.requireNonNull;

import io.weft.WeftException;
import io.weft.memory.Buf;
import io.weft.mpi.PartitionedRequest;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Partitioned messages. */
final class PartitionCalls {
    private PartitionCalls() {}

    static RequestHandle psendInit(long address, int partitions, long count, Type type, int rank, int tag, Comm comm) {
        return new RequestHandle(
                        comm.communicator()
                                .preparePartitionedSend(type.at(address, partitions * count), partitions, rank, tag),
                        comm)
                .using(comm);
    }

    static RequestHandle precvInit(long address, int partitions, long count, Type type, int rank, int tag, Comm comm) {
        Buf buffer = type.bytesAt(address, partitions * count);
        return new RequestHandle(comm.communicator().preparePartitionedReceive(buffer, partitions, rank, tag), comm)
                .using(comm);
    }

    static void pready(int partition, RequestHandle pending) {
        preadyRange(partition, partition, pending);
    }

    static void preadyRange(int first, int last, RequestHandle pending) {
        ready(IntStream.rangeClosed(first, last), pending);
    }

    static void preadyList(int count, Cell partitions, RequestHandle pending) {
        ready(Arrays.stream(partitions.ints(count)), pending);
    }

    static boolean parrived(long request, int partition) {
        RequestHandle pending = RequestHandle.ifActive(request);
        try {
            return pending == null || partitioned(pending).hasArrived(partition);
        } catch (WeftException e) {
            throw Failure.of(e).in(requireNonNull(pending).subject);
        }
    }

    private static void ready(IntStream partitions, RequestHandle pending) {
        try {
            partitions.forEach(partitioned(pending)::ready);
        } catch (WeftException e) {
            throw Failure.of(e).in(pending.subject);
        }
    }

    private static PartitionedRequest partitioned(RequestHandle pending) {
        if (!(pending.request instanceof PartitionedRequest partitioned)) {
            throw new Failure(Abi.ERR_REQUEST, "the request is not partitioned").in(pending.subject);
        }
        return partitioned;
    }
}
