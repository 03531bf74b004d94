package io.weft.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.Status;
import mpi.UserFunction;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Checks of the package {@code mpi}. It has one rank per class loader, so they run as a job of processes. */
public final class OmpiJavaProgram {
    private static final Intracomm WORLD = MPI.COMM_WORLD;

    /** Well above the number of messages after which the short path is taken. */
    private static final int ROUNDS = 200;

    private final int rank = WORLD.getRank();
    private final int size = WORLD.getSize();
    private final int next = (rank + 1) % size;
    private final int previous = (rank + size - 1) % size;

    private OmpiJavaProgram() throws MPIException {}

    public static void main(String[] args) throws MPIException {
        assertThatThrownBy(WORLD::getRank).hasMessage("MPI is not initialized");
        assertThat(MPI.Init(args)).isEqualTo(args);
        OmpiJavaProgram program = new OmpiJavaProgram();
        program.onlyWhatIsReceivedIsWritten();
        program.aPositionIsIgnoredAndASliceIsNot();
        program.eachReceiveHasAStatusOfItsOwn();
        program.aComplexNumberIsOneElement();
        program.requestsBecomeNull();
        program.unequalBlocksWorkOnArrays();
        program.aUserOperationKeepsRankOrderAndCanBeReused();
        program.aSplitCanLeaveARankOut();
        program.aBigEndianBufferKeepsItsValues();
        program.badInputHasItsErrorClassAndSendsNothing();
        program.repeatedShortCallsBehaveLikeTheFirst();
        program.manySmallBuffersAreToldApart();
        MPI.Finalize();
        assertThatThrownBy(WORLD::barrier).hasMessage("MPI is finalized");
        System.out.println("passed");
    }

    private void repeatedShortCallsBehaveLikeTheFirst() throws MPIException {
        WORLD.barrier();
        for (int round = 0; round < ROUNDS; round++) {
            int[] got = {-1, -1, -1};
            Status status = WORLD.sendRecv(new int[] {round, rank}, 2, MPI.INT, next, 7, got, 3, MPI.INT, previous, 7);
            assertThat(got).containsExactly(round, previous, -1);
            assertThat(List.of(status.getSource(), status.getTag(), status.getCount(MPI.INT)))
                    .containsExactly(previous, 7, 2);

            status = WORLD.sendRecv(got, 1, MPI.INT, MPI.PROC_NULL, 7, got, 1, MPI.INT, MPI.PROC_NULL, 7);
            assertThat(List.of(status.getSource(), status.getTag(), status.getCount(MPI.INT)))
                    .containsExactly(MPI.PROC_NULL, MPI.ANY_TAG, 0);
            assertError(MPI.ERR_COUNT, () -> WORLD.send(got, 4, MPI.INT, next, 7), "holds 3");
            assertError(MPI.ERR_COUNT, () -> WORLD.recv(got, 4, MPI.INT, previous, 7), "holds 3");

            WORLD.send(MPI.slice(got, 1), 1, MPI.INT, next, 8);
            WORLD.recv(MPI.slice(got, 2), 1, MPI.INT, previous, 8);
            assertThat(got).containsExactly(round, previous, (previous + size - 1) % size);

            WORLD.send(new byte[] {1, 1, 1, 1}, 4, MPI.BYTE, next, 9);
            assertThat(WORLD.recv(got, 3, MPI.INT, previous, 9).getCount(MPI.INT))
                    .isOne();
            assertThat(got[0]).isEqualTo(0x01010101);

            got[0] = round;
            WORLD.allReduce(got, 1, MPI.INT, MPI.SUM);
            assertThat(got[0]).isEqualTo(round * size);
        }
    }

    private void manySmallBuffersAreToldApart() throws MPIException {
        int window = 32;
        LongBuffer[] buffers = new LongBuffer[2 * window];
        Arrays.setAll(buffers, _ -> MPI.newLongBuffer(2));
        Request[] requests = new Request[buffers.length];
        for (int round = 0; round < 10; round++) {
            int count = 1 + round % 2;
            for (int i = 0; i < window; i++) {
                requests[i] = WORLD.iRecv(buffers[i].put(1, -1), 2, MPI.LONG, MPI.ANY_SOURCE, 10);
                requests[window + i] =
                        WORLD.iSend(buffers[window + i].put(0, round + i).put(1, rank), count, MPI.LONG, next, 10);
            }
            Status[] statuses = Request.waitAllStatus(requests);
            for (int i = 0; i < window; i++) {
                assertThat(List.of(statuses[i].getSource(), statuses[i].getCount(MPI.LONG)))
                        .containsExactly(previous, count);
                assertThat(buffers[i].get(0)).isEqualTo(round + i);
                assertThat(buffers[i].get(1)).isEqualTo(count == 2 ? previous : -1);
            }
        }
    }

    private void aBigEndianBufferKeepsItsValues() throws MPIException {
        IntBuffer pair = ByteBuffer.allocateDirect(2 * Integer.BYTES).asIntBuffer();
        WORLD.send(new int[] {200 + rank, rank}, 2, MPI.INT, next, 0);
        WORLD.recv(pair, 1, MPI.INT2, previous, 0);
        assertThat(List.of(pair.get(0), pair.get(1))).containsExactly(200 + previous, previous);
        WORLD.allReduce(pair, 1, MPI.INT2, MPI.MAXLOC);
        assertThat(List.of(pair.get(0), pair.get(1))).containsExactly(200 + size - 1, size - 1);

        Datatype mixed = Datatype.createStruct(new int[] {1, 1}, new int[] {0, 4}, new Datatype[] {MPI.INT, MPI.FLOAT});
        WORLD.send(new int[] {300, Float.floatToIntBits(1.5f)}, 1, mixed, next, 0);
        WORLD.recv(pair, 1, mixed, previous, 0);
        assertThat(List.of(pair.get(0), pair.get(1))).containsExactly(300, Float.floatToIntBits(1.5f));
        WORLD.barrier();
    }

    private void onlyWhatIsReceivedIsWritten() throws MPIException {
        int[] buffer = {-1, -1, -1, -1};
        assertThat(WORLD.recv(buffer, 4, MPI.INT, MPI.PROC_NULL, 0).getSource()).isEqualTo(MPI.PROC_NULL);
        WORLD.send(new int[] {5, 6}, 1, MPI.INT, next, 3);
        Status status = WORLD.recv(buffer, 4, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
        assertThat(buffer).containsExactly(5, -1, -1, -1);
        assertThat(List.of(status.getSource(), status.getTag(), status.getCount(MPI.INT), status.getCount(MPI.LONG)))
                .containsExactly(previous, 3, 1, MPI.UNDEFINED);
        WORLD.barrier();
    }

    private void eachReceiveHasAStatusOfItsOwn() throws MPIException {
        Status[] statuses = new Status[2];
        for (int i = 0; i < statuses.length; i++) {
            WORLD.send(new int[2], 2, MPI.INT, next, 4);
            statuses[i] = WORLD.recv(new int[2], 2, MPI.INT, previous, 4);
        }
        statuses[1].setElements(MPI.INT, 9);
        statuses[1].setCancelled(true);
        assertThat(statuses[0].getCount(MPI.INT)).isEqualTo(2);
        assertThat(statuses[0].isCancelled()).isFalse();
    }

    private void aComplexNumberIsOneElement() throws MPIException {
        WORLD.send(new double[6], 3, MPI.DOUBLE_COMPLEX, next, 5);
        Status status = WORLD.recv(new double[6], 3, MPI.DOUBLE_COMPLEX, previous, 5);
        assertThat(status.getElements(MPI.DOUBLE_COMPLEX)).isEqualTo(3);
        status.setElements(MPI.DOUBLE_COMPLEX, 2);
        assertThat(status.getCount(MPI.DOUBLE)).isEqualTo(4);
    }

    private void aPositionIsIgnoredAndASliceIsNot() throws MPIException {
        IntBuffer data = MPI.newIntBuffer(3).put(1).put(2).put(3);
        int[] got = new int[3];
        WORLD.sendRecv(data, 1, MPI.INT, next, 0, got, 1, MPI.INT, previous, 0);
        WORLD.sendRecv(MPI.slice(data, 2), 1, MPI.INT, next, 0, MPI.slice(got, 2), 1, MPI.INT, previous, 0);
        assertThat(got).containsExactly(1, 0, 3);
    }

    private void requestsBecomeNull() throws MPIException {
        DoubleBuffer got = MPI.newDoubleBuffer(1);
        Request[] requests = {MPI.REQUEST_NULL, WORLD.iRecv(got, 1, MPI.DOUBLE, previous, 4)};
        assertThat(Request.testAnyStatus(requests)).isNull();
        WORLD.barrier();
        Request send = WORLD.isSend(MPI.newDoubleBuffer(1).put(0, rank), 1, MPI.DOUBLE, next, 4);
        assertThat(Request.waitAnyStatus(requests).getIndex()).isOne();
        send.waitFor();
        assertThat(got.get(0)).isEqualTo(previous);
        assertThat(send.isNull()).isTrue();
        assertThat(Request.waitAny(requests)).isEqualTo(MPI.UNDEFINED);
    }

    private void unequalBlocksWorkOnArrays() throws MPIException {
        int[] counts = IntStream.range(0, size).toArray();
        int[] offsets = IntStream.range(0, size).map(i -> i * (i - 1) / 2).toArray();
        int[] own = IntStream.range(0, rank).map(_ -> rank).toArray();
        int[] expected = IntStream.range(0, size)
                .flatMap(i -> IntStream.range(0, i).map(_ -> i))
                .toArray();
        int[] all = new int[expected.length];
        WORLD.gatherv(own, rank, MPI.INT, all, counts, offsets, MPI.INT, 0);
        WORLD.bcast(all, all.length, MPI.INT, 0);
        assertThat(all).isEqualTo(expected);

        int[] block = new int[rank];
        WORLD.scatterv(all, counts, offsets, MPI.INT, block, rank, MPI.INT, size - 1);
        assertThat(block).isEqualTo(own);

        int[] fromAll = new int[rank * size];
        int[] equal = IntStream.range(0, size).map(_ -> rank).toArray();
        WORLD.allToAllv(
                all,
                counts,
                offsets,
                MPI.INT,
                fromAll,
                equal,
                IntStream.range(0, size).map(i -> i * rank).toArray(),
                MPI.INT);
        assertThat(Arrays.stream(fromAll).allMatch(value -> value == rank)).isTrue();
    }

    private void aUserOperationKeepsRankOrderAndCanBeReused() throws MPIException {
        UserFunction appendDigits = new UserFunction() {
            @Override
            public void call(Object in, Object inOut, int count, Datatype type) {
                long[] right = (long[]) inOut;
                Arrays.setAll(right, i -> Long.parseLong(((long[]) in)[i] + "" + right[i]));
            }

            @Override
            public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
                inOut.putLong(0, Long.parseLong(in.getLong(0) + "" + inOut.getLong(0)));
            }
        };
        Op op = new Op(appendDigits, false);
        long[] all = {rank + 1};
        long[] prefix = {rank + 1};
        WORLD.allReduce(all, 1, MPI.LONG, op);
        WORLD.scan(prefix, 1, MPI.LONG, op);
        LongBuffer later = MPI.newLongBuffer(1).put(0, rank + 1L);
        WORLD.iAllReduce(later, 1, MPI.LONG, op).waitFor();
        assertThat(later.get(0)).isEqualTo(all[0]);
        assertThat(all[0]).asString().isEqualTo("123456789".substring(0, size));
        assertThat(prefix[0]).asString().isEqualTo("123456789".substring(0, rank + 1));
    }

    private void aSplitCanLeaveARankOut() throws MPIException {
        Intracomm part = WORLD.split(rank == 0 ? MPI.UNDEFINED : 1, -rank);
        assertThat(part.isNull()).isEqualTo(rank == 0);
        if (rank > 0) {
            assertThat(part.getRank()).isEqualTo(size - 1 - rank);
            part.free();
        }
        assertError(MPI.ERR_COMM, part::barrier, "freed");
    }

    private void badInputHasItsErrorClassAndSendsNothing() throws MPIException {
        assertError(MPI.ERR_BUFFER, () -> WORLD.send(new double[2][2], 4, MPI.DOUBLE, next, 0), "double[][]");
        assertError(MPI.ERR_BUFFER, () -> WORLD.send("text", 4, MPI.CHAR, next, 0), "java.lang.String");
        assertError(
                MPI.ERR_COUNT,
                () -> WORLD.send(new int[8], 12, MPI.INT, next, 0),
                "12 ints with a buffer that holds 8");
        assertError(
                MPI.ERR_COUNT,
                () -> WORLD.send(new int[8], 5, MPI.DOUBLE, next, 0),
                "5 doubles with a buffer that holds 4");
        int[] value = new int[1];
        IntBuffer bigEndian = ByteBuffer.allocateDirect(4).asIntBuffer().put(0, 1);
        WORLD.sendRecv(bigEndian, 1, MPI.INT, next, 2, value, 2, MPI.SHORT, previous, 2);
        assertThat(value).containsExactly(1);
        assertError(MPI.ERR_RANK, () -> WORLD.send(null, 0, MPI.INT, size, 0), "send to rank " + size);
        WORLD.send(new int[2], 2, MPI.INT, next, 1);
        assertError(MPI.ERR_TRUNCATE, () -> WORLD.recv(new int[2], 1, MPI.INT, previous, MPI.ANY_TAG), "with tag 1");
    }

    static void assertError(int errorClass, ThrowingCallable call, String phrase) {
        MPIException error = catchThrowableOfType(MPIException.class, call);
        assertThat(error).hasMessageContaining(phrase);
        assertThat(error.getErrorClass()).isEqualTo(errorClass);
    }
}
