package io.weft.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Cartcomm;
import mpi.Datatype;
import mpi.Graphcomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import mpi.User_function;

/** Checks of the mpiJava API. The module {@code tests} starts them with {@code mpjrun}. */
public final class MpjProgram {
    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.Rank();
    private final int size = world.Size();
    private final int next = (rank + 1) % size;
    private final int previous = (rank + size - 1) % size;

    private MpjProgram() {}

    public static void main(String[] args) {
        assertThat(MPI.Init(args)).isEmpty();
        MpjProgram program = new MpjProgram();
        program.offsetsCountElementsAndAStatusHasFields();
        program.objectsCarryTheRowsOfAMatrix();
        program.objectsWorkInCollectives();
        program.typesCountElementsAndTakeMarkers();
        program.packedDataIsUnpackedInItsOrder();
        program.theInternalClassesThatProgramsNameAreThere();
        program.unequalBlocksLieAfterTheOffset();
        program.reductionsKeepRankOrder();
        program.aByteBufferIsReadInItsOwnOrder();
        program.requestsAreReusedOrBecomeNull();
        program.aGridAndAGroupMakeCommunicators();
        program.badInputIsAnUncheckedException();
        program.repeatedShortCallsBehaveLikeTheFirst();
        MPI.Finalize();
        assertThatThrownBy(() -> MPI.Buffer_detach()).hasMessage("MPI.Finalize has been called");
        MPI.Init(args);
        program.offsetsCountElementsAndAStatusHasFields();
        MPI.Finalize();
        System.out.println("passed");
    }

    /** The short path is taken only after some dozens of messages. */
    private void repeatedShortCallsBehaveLikeTheFirst() {
        world.Barrier();
        for (int round = 0; round < 200; round++) {
            int[] data = {-2, round, rank};
            int[] got = {-1, -1, -1, -1};
            Status status = world.Sendrecv(data, 1, 2, MPI.INT, next, 7, got, 1, 3, MPI.INT, previous, 7);
            assertThat(got).containsExactly(-1, round, previous, -1);
            assertThat(List.of(status.source, status.tag, status.count)).containsExactly(previous, 7, 2);

            status = world.Sendrecv(data, 0, 1, MPI.INT, MPI.PROC_NULL, 7, got, 0, 1, MPI.INT, MPI.PROC_NULL, 7);
            assertThat(List.of(status.source, status.tag, status.count)).containsExactly(MPI.PROC_NULL, MPI.ANY_TAG, 0);
            assertThatThrownBy(() -> world.Send(data, 2, 2, MPI.INT, next, 7)).hasMessageContaining("holds 3");
            assertThatThrownBy(() -> world.Recv(data, 2, 2, MPI.INT, previous, 7))
                    .hasMessageContaining("holds 3");

            Status[] statuses = Request.Waitall(new Request[] {
                world.Isend(data, 2, 1, MPI.INT, next, 8), world.Irecv(got, 3, 1, MPI.INT, MPI.ANY_SOURCE, 8)
            });
            assertThat(List.of(statuses[1].source, statuses[1].index, got[3])).containsExactly(previous, 1, previous);

            world.Send(new byte[] {1, 1, 1, 1}, 0, 4, MPI.BYTE, next, 9);
            assertThat(world.Recv(got, 0, 4, MPI.INT, previous, 9).count).isOne();
            world.Allreduce(data, 1, got, 2, 1, MPI.INT, MPI.SUM);
            assertThat(got).containsExactly(0x01010101, round, round * size, previous);
        }
        int[] all = new int[1 + size];
        world.Alltoall(
                IntStream.rangeClosed(0, size).map(i -> i + 100 * rank).toArray(), 1, 1, MPI.INT, all, 1, 1, MPI.INT);
        assertThat(all[size]).isEqualTo(rank + 1 + 100 * (size - 1));
    }

    private void aByteBufferIsReadInItsOwnOrder() {
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            ByteBuffer data = ByteBuffer.allocate(Integer.BYTES).order(order).putInt(0, 200 + rank);
            ByteBuffer got = ByteBuffer.allocate(Integer.BYTES).order(order);
            world.Send(data, 0, 1, MPI.INT, next, 0);
            world.Recv(got, 0, 1, MPI.INT, previous, 0);
            assertThat(got.getInt(0)).isEqualTo(200 + previous);
            world.Allreduce(data, 0, got, 0, 1, MPI.INT, MPI.SUM);
            assertThat(got.getInt(0)).isEqualTo(IntStream.range(200, 200 + size).sum());
        }
    }

    private void offsetsCountElementsAndAStatusHasFields() {
        int[] got = {-1, -1, -1, -1};
        world.Send(new int[] {4, 5, 6}, 1, 1, MPI.INT, next, 3);
        Status status = world.Recv(got, 2, 2, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
        assertThat(got).containsExactly(-1, -1, 5, -1);
        assertThat(List.of(status.source, status.tag, status.Get_count(MPI.INT)))
                .containsExactly(previous, 3, 1);
        assertThat(status.Get_count(MPI.LONG)).as("half a long").isEqualTo(MPI.UNDEFINED);
        world.Barrier();
    }

    private void objectsCarryTheRowsOfAMatrix() {
        double[][] sent = {{0}, {rank, 1}, new double[100_000]};
        double[][] got = new double[4][];
        Request receive = world.Irecv(got, 1, 3, MPI.OBJECT, previous, 0);
        world.Send(sent, 1, 2, MPI.OBJECT, next, 0);
        assertThat(receive.Wait().Get_count(MPI.OBJECT)).isEqualTo(2);
        assertThat(got).isDeepEqualTo(new double[][] {null, {previous, 1}, new double[100_000], null});
    }

    private void objectsWorkInCollectives() {
        String[] names = new String[size];
        String[] own = {"rank " + rank};
        world.Allgather(own, 0, 1, MPI.OBJECT, names, 0, 1, MPI.OBJECT);
        assertThat(names)
                .isEqualTo(IntStream.range(0, size)
                        .mapToObj(each -> "rank " + each)
                        .toArray());
        String[] back = new String[size];
        world.Alltoall(names, 0, 1, MPI.OBJECT, back, 0, 1, MPI.OBJECT);
        assertThat(back).containsOnly(own);
        world.Bcast(own, 0, 1, MPI.OBJECT, size - 1);
        assertThat(own).containsExactly(names[size - 1]);
        world.Scatter(names, 0, 1, MPI.OBJECT, own, 0, 1, MPI.OBJECT, 0);
        world.Gather(own, 0, 1, MPI.OBJECT, back, 0, 1, MPI.OBJECT, 0);
        assertThat(back[size - 1]).isEqualTo(rank == 0 ? names[size - 1] : own[0]);
    }

    private void typesCountElementsAndTakeMarkers() {
        Datatype pair = Datatype.Hvector(2, 1, 2, MPI.INT);
        Datatype spaced = Datatype.Struct(new int[] {1, 1}, new int[] {0, 4}, new Datatype[] {pair, MPI.UB});
        spaced.Commit();
        assertThat(List.of(pair.Extent(), spaced.Extent(), spaced.Size())).containsExactly(3, 4, 2);
        int[] got = new int[4];
        world.Sendrecv(IntStream.range(0, 8).toArray(), 1, 2, spaced, next, 0, got, 0, 4, MPI.INT, previous, 0);
        assertThat(got).containsExactly(1, 3, 5, 7);
    }

    private void packedDataIsUnpackedInItsOrder() {
        byte[] packed = new byte[world.Pack_size(1, MPI.INT) + world.Pack_size(1, MPI.DOUBLE)];
        int end = world.Pack(
                new double[] {0.5}, 0, 1, MPI.DOUBLE, packed, world.Pack(new int[] {rank}, 0, 1, MPI.INT, packed, 0));
        world.Sendrecv_replace(packed, 0, end, MPI.PACKED, next, 0, previous, 0);
        int[] whole = new int[1];
        double[] half = new double[1];
        world.Unpack(packed, world.Unpack(packed, 0, whole, 0, 1, MPI.INT), half, 0, 1, MPI.DOUBLE);
        assertThat(whole[0] + half[0]).isEqualTo(previous + 0.5);
    }

    private void theInternalClassesThatProgramsNameAreThere() {
        for (String name : List.of("mpjdev/Comm", "mpjdev/natmpjdev/Intracomm", "mpjbuf/IllegalArgumentException")) {
            assertThat(MPI.class.getResource("/" + name + ".class")).as(name).isNotNull();
        }
        mpjdev.Status status = world.Sendrecv_replace(new int[2], 0, 2, MPI.INT, next, 5, previous, 5);
        assertThat(List.of(status.source, status.tag, status.count, status.index))
                .containsExactly(previous, 5, 2, MPI.UNDEFINED);
        assertThatThrownBy(() -> world.Send(new int[1], 0, 2, MPI.INT, next, 0)).isInstanceOf(xdev.XDevException.class);

        mpjbuf.Buffer buffer = new mpjbuf.Buffer(mpjbuf.BufferFactory.create(9), 0, 9);
        buffer.putSectionHeader(mpjbuf.Type.INT);
        assertThatThrownBy(() -> buffer.write(new int[2], 0, 2)).isInstanceOf(mpjbuf.BufferOverflowException.class);
        buffer.write(new int[] {7}, 0, 1);
        buffer.commit();
        assertThat(buffer.getSectionHeader()).isEqualTo(mpjbuf.Type.INT);
        int[] read = new int[2];
        assertThatThrownBy(() -> buffer.read(read, 0, 2)).isInstanceOf(mpjbuf.BufferUnderflowException.class);
        buffer.read(read, 0, 1);
        assertThat(read).containsExactly(7, 0);
    }

    private void unequalBlocksLieAfterTheOffset() {
        int[] counts = IntStream.range(0, size).toArray();
        int[] displacements =
                IntStream.range(0, size).map(each -> each * (each - 1) / 2).toArray();
        int[] own = new int[rank];
        Arrays.fill(own, rank);
        int[] all = new int[1 + size * (size - 1) / 2];
        world.Allgatherv(own, 0, rank, MPI.INT, all, 1, counts, displacements, MPI.INT);
        assertThat(Arrays.copyOfRange(all, 1, all.length))
                .isEqualTo(IntStream.range(0, size)
                        .flatMap(each -> IntStream.range(0, each).map(_ -> each))
                        .toArray());
    }

    private void reductionsKeepRankOrder() {
        Op first = new Op(
                new User_function() {
                    @Override
                    public void Call(Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype type) {
                        System.arraycopy(in, inOffset, inOut, inOutOffset, count);
                    }
                },
                false);
        int[] got = new int[2];
        world.Allreduce(new int[] {rank + 7}, 0, got, 1, 1, MPI.INT, first);
        assertThat(got).containsExactly(0, 7);
        world.Allreduce(new int[] {-rank, rank}, 0, got, 0, 1, MPI.INT2, MPI.MINLOC);
        assertThat(got).containsExactly(1 - size, size - 1);
    }

    private void requestsAreReusedOrBecomeNull() {
        int[] got = new int[1];
        Prequest receive = world.Recv_init(got, 0, 1, MPI.INT, previous, 5);
        for (int round = 0; round < 2; round++) {
            receive.Start();
            Request send = world.Isend(new int[] {round}, 0, 1, MPI.INT, next, 5);
            assertThat(Request.Waitany(new Request[] {MPI.REQUEST_NULL, receive}).index)
                    .isOne();
            send.Wait();
            assertThat(got).containsExactly(round);
            assertThat(send.Is_null()).isTrue();
        }
    }

    private void aGridAndAGroupMakeCommunicators() {
        int[] ring = IntStream.range(0, size).map(node -> (node + 1) % size).toArray();
        Graphcomm graph = world.Create_graph(IntStream.rangeClosed(1, size).toArray(), ring, false);
        assertThat(graph.Neighbours(0)).containsExactly(1 % size);
        assertThat(graph.Map(new int[1], new int[0])).isEqualTo(rank == 0 ? 0 : MPI.UNDEFINED);
        Cartcomm line = world.Create_cart(new int[] {size}, new boolean[] {false}, false);
        assertThat(line.Shift(0, 1).rank_source).isEqualTo(rank == 0 ? MPI.PROC_NULL : previous);
        assertThat(line.Get().coords).containsExactly(rank);
        assertThat(world.Create(world.Group().Incl(new int[] {0})) == null).isEqualTo(rank != 0);
    }

    private void badInputIsAnUncheckedException() {
        assertThatThrownBy(() -> world.Send(new int[2], 1, 2, MPI.INT, next, 0)).isInstanceOf(MPIException.class);
        assertThatThrownBy(() -> world.Send(new double[1][1], 0, 1, MPI.DOUBLE, next, 0))
                .isInstanceOf(MPIException.class)
                .hasMessageContaining("double[][]");
        assertThatThrownBy(() -> world.Send(new Object[] {new Object()}, 0, 1, MPI.OBJECT, next, 0))
                .isInstanceOf(MPIException.class)
                .hasMessageContaining("java.lang.Object");
        world.Barrier();
        assertThat(world.Iprobe(MPI.ANY_SOURCE, MPI.ANY_TAG)).isNull();
    }
}
