package io.weft.compat;

import static io.weft.compat.OmpiJavaProgram.assertError;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.List;
import java.util.stream.IntStream;
import mpi.CartComm;
import mpi.Datatype;
import mpi.File;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Struct;
import mpi.Win;

/** Checks of the datatypes, windows, files and other handles of Open MPI's API. */
public final class OmpiHandlesProgram {
    private static final Intracomm WORLD = MPI.COMM_WORLD;

    /** The number in Open MPI's C header. Its Java API has no constant for it. */
    private static final int ERR_RMA_RANGE = 68;

    private final int rank = WORLD.getRank();
    private final int size = WORLD.getSize();
    private final int next = (rank + 1) % size;
    private final int previous = (rank + size - 1) % size;

    private OmpiHandlesProgram() throws MPIException {}

    private static final class Tagged extends Struct {
        final int tag = addByte();
        final int value = addDouble();

        @Override
        protected Fields newData() {
            return new Fields();
        }

        final class Fields extends Struct.Data {
            double value() {
                return getDouble(value);
            }

            void set(double to) {
                putByte(tag, (byte) 1);
                putDouble(value, to);
            }

            /** This compiles only as long as the call throws nothing checked. */
            ByteBuffer valueBytes() {
                return getBuffer(MPI.DOUBLE, value);
            }
        }
    }

    private static final class Pair extends Struct {
        final Tagged tagged = new Tagged();
        final int both = addStruct(tagged, 2);

        Pair() throws MPIException {}

        @Override
        protected Parts newData() {
            return new Parts();
        }

        final class Parts extends Struct.Data {
            Tagged.Fields part(int index) {
                return getData(tagged, both, index);
            }
        }
    }

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        OmpiHandlesProgram program = new OmpiHandlesProgram();
        switch (args[0]) {
            case "mistype" -> program.mistype();
            case "report" -> WORLD.callErrhandler(MPI.ERR_RANK);
            case "fatal" -> {
                WORLD.setErrhandler(MPI.ERRORS_ARE_FATAL);
                assertError(MPI.ERR_RANK, () -> WORLD.send(new int[1], 1, MPI.INT, 99, 0), "99");
            }
            default -> {
                program.boundsCountBaseElements();
                program.aTypeReachesBackFromASlice();
                program.aStructIsPaddedOnlyAtItsEnd();
                program.heapBuffersWorkWithoutBlocking();
                program.aWindowCountsElementsAndHeedsItsHint();
                program.aFileIsWrittenThroughViews();
                program.keysAndTheEnvironmentAreAsInOpenMpi();
            }
        }
        MPI.Finalize();
        System.out.println("passed");
    }

    private void mistype() throws MPIException {
        int rank = WORLD.getRank();
        long bits = Double.doubleToLongBits(1.5);
        for (int i = 0; i < 300; i++) {
            if (rank == 0) {
                WORLD.send(new double[] {1.5}, 1, MPI.DOUBLE, 1, 0);
            } else if (i < 200) {
                WORLD.recv(new double[1], 1, MPI.DOUBLE, 0, 0);
            } else if (i % 2 == 0) {
                assertThat(WORLD.recv(new int[2], 2, MPI.INT, 0, 0).getCount(MPI.INT))
                        .isEqualTo(2);
            } else {
                LongBuffer got = MPI.newLongBuffer(1);
                WORLD.iRecv(got, 1, MPI.LONG, 0, 0).waitFor();
                assertThat(got.get(0)).isEqualTo(bits);
            }
        }
    }

    private void boundsCountBaseElements() throws MPIException {
        Datatype spaced = Datatype.createHVector(2, 1, 3 * Integer.BYTES, MPI.INT);
        spaced.commit();
        assertThat(List.of(MPI.INT.getExtent(), spaced.getExtent(), spaced.getSize()))
                .containsExactly(1, 4, 2);
        int[] got = new int[2];
        WORLD.sendRecv(new int[] {1, 2, 3, 4}, 1, spaced, next, 0, got, 2, MPI.INT, previous, 0);
        assertThat(got).containsExactly(1, 4);
    }

    private void aTypeReachesBackFromASlice() throws MPIException {
        Datatype backwards = Datatype.createVector(3, 1, -1, MPI.INT);
        backwards.commit();
        int[] values = {1, 2, 3};
        for (IntBuffer data : List.of(MPI.newIntBuffer(3).put(values), IntBuffer.wrap(values))) {
            int[] got = new int[3];
            WORLD.sendRecv(MPI.slice(data, 2), 1, backwards, next, 0, got, 3, MPI.INT, previous, 0);
            assertThat(got).containsExactly(3, 2, 1);
            assertError(MPI.ERR_COUNT, () -> WORLD.send(MPI.slice(data, 1), 1, backwards, next, 0), "vector");
        }
    }

    private void aStructIsPaddedOnlyAtItsEnd() throws MPIException {
        Pair pair = new Pair();
        assertThat(pair.getExtent()).isEqualTo(32);
        ByteBuffer buffer = MPI.newByteBuffer(2 * pair.getExtent());
        Tagged.Fields last = pair.<Pair.Parts>getData(buffer, 1).part(1);
        last.set(rank + 0.5);
        WORLD.bcast(buffer, 2, pair.getType(), size - 1);
        assertThat(List.of(last.value(), last.valueBytes().getDouble(0), buffer.getDouble(49)))
                .containsOnly(size - 0.5);
    }

    private void heapBuffersWorkWithoutBlocking() throws MPIException {
        CartComm ring = WORLD.createCart(new int[] {size}, new boolean[] {true}, false);
        int[] sum = {rank};
        int[] neighbors = new int[2];
        Request.waitAll(new Request[] {
            ring.iAllReduce(IntBuffer.wrap(sum), 1, MPI.INT, MPI.SUM),
            ring.iNeighborAllGather(IntBuffer.wrap(new int[] {rank}), 1, MPI.INT, IntBuffer.wrap(neighbors), 1, MPI.INT)
        });
        assertThat(sum).containsExactly(size * (size - 1) / 2);
        assertThat(neighbors).containsExactly(previous, next);
        assertThat(ring.sub(new boolean[] {false, true, true}).getSize())
                .as("with more choices than dimensions")
                .isOne();
        ring.free();
    }

    private void aWindowCountsElementsAndHeedsItsHint() throws MPIException {
        Info noLocks = new Info();
        noLocks.set("no_locks", "true");
        int[] exposed = new int[2];
        Win window = new Win(IntBuffer.wrap(exposed), 100, 1, noLocks, WORLD);
        IntBuffer own = IntBuffer.wrap(new int[] {rank + 1});
        window.fence(0);
        window.put(own, 1, MPI.INT, next, 1, 1, MPI.INT);
        assertError(ERR_RMA_RANGE, () -> window.put(own, 1, MPI.INT, next, 2, 1, MPI.INT), "holds 8");
        window.fence(0);
        assertThat(exposed).containsExactly(0, previous + 1);
        window.fence(0);
        IntBuffer old = IntBuffer.allocate(1);
        window.compareAndSwap(IntBuffer.wrap(new int[] {-7}), own, old, MPI.INT, next, 1);
        window.fence(0);
        assertThat(List.of(old.get(0), exposed[1])).containsExactly(rank + 1, -7);
        assertError(MPI.ERR_RMA_SYNC, () -> window.lock(MPI.LOCK_SHARED, next, 0), "no_locks");
        window.free();
    }

    private void aFileIsWrittenThroughViews() throws MPIException {
        assertError(MPI.ERR_NO_SUCH_FILE, () -> new File(WORLD, "missing", MPI.MODE_RDONLY), "missing");
        File file = new File(WORLD, "numbers", MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE);
        file.callErrhandler(MPI.ERR_IO);
        Datatype own = Datatype.createVector(2, 1, size, MPI.INT);
        own.commit();
        file.setView((long) rank * Integer.BYTES, MPI.INT, own, "native");
        file.writeAll(new int[] {rank, size + rank}, 2, MPI.INT);
        file.setView(0, MPI.INT, MPI.INT, "native");
        int[] all = new int[2 * size];
        assertThat(file.readAtAll(0, all, all.length, MPI.INT).getCount(MPI.INT))
                .isEqualTo(all.length);
        assertThat(all).isEqualTo(IntStream.range(0, all.length).toArray());
        file.close();
    }

    private void keysAndTheEnvironmentAreAsInOpenMpi() throws MPIException {
        int key = Intracomm.createKeyval();
        WORLD.setAttr(key, "value");
        assertThat(WORLD.getAttr(key)).isEqualTo("value");
        WORLD.deleteAttr(key);
        Intracomm.freeKeyval(key);
        assertError(MPI.ERR_OTHER, () -> WORLD.getAttr(key), "no attribute key");
        assertError(MPI.ERR_KEYVAL, () -> WORLD.getAttr(MPI.KEYVAL_INVALID), "no attribute key");
        assertThat(List.of(MPI.INFO_ENV.get("maxprocs"), MPI.INFO_ENV.get("argv"), MPI.INFO_ENV.get("ompi_num_apps")))
                .containsExactly(Integer.toString(size), "argument", "1");
    }
}
