package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Packing;
import io.weft.mpi.window.Target;
import io.weft.mpi.window.Window;
import io.weft.shmem.Shmem;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Memory with no element type is moved and combined bit by bit, and never computed with. */
class UntypedMemoryTest {
    private static List<Buf> untyped() {
        return List.of(
                Buf.of(Arena.ofAuto().allocate(16)),
                Buf.of(MemorySegment.ofArray(new double[4])).slice(8, 16),
                Buf.of(ByteBuffer.allocate(16)),
                Buf.of(ByteBuffer.allocateDirect(16)),
                Buf.join(Buf.of(new double[1]), Buf.of(new int[2])),
                Buf.join(Buf.of(new byte[8]), Buf.of(ByteBuffer.allocate(8))),
                Buf.join(Buf.of(new int[4]).as(Datatype.UNSIGNED_INT, 4)));
    }

    private static void assertNeedsAs(ThrowingCallable call) {
        assertFails(ErrorClass.OPERATION, call, "has no element type", "`as`");
    }

    @MpiTest
    void arithmeticIsRefusedByEveryReduction(Communicator world) {
        for (Buf memory : untyped()) {
            for (Op op : List.of(Op.SUM, Op.PRODUCT, Op.MIN, Op.MAX, Op.AND, Op.OR, Op.XOR, Op.MIN_LOCATION)) {
                assertNeedsAs(() -> world.allReduce(memory, op));
                assertNeedsAs(() -> world.reduce(memory, op, 0));
                assertNeedsAs(() -> world.reduceScatter(memory, op));
                assertNeedsAs(() -> world.scan(memory, op));
                assertNeedsAs(() -> world.exclusiveScan(memory, op));
                assertNeedsAs(() -> world.prepare(all -> all.allReduce(memory, op)));
                assertNeedsAs(() -> Packing.reduce(memory, memory, op));
            }
        }
        assertNeedsAs(() -> world.allReduce(ByteBuffer.allocate(8), Op.SUM));
        assertFails(ErrorClass.TYPE, () -> world.allReduce(Buf.of(new byte[8]), Buf.of(new double[1]), Op.SUM), "`as`");
    }

    @MpiTest
    void arithmeticIsRefusedByTeams(Shmem shmem) {
        for (Buf memory : untyped()) {
            assertNeedsAs(() -> shmem.world().allReduce(memory, Op.SUM));
            assertNeedsAs(() -> shmem.world().sumScan(memory, memory));
            assertNeedsAs(() -> shmem.world().exclusiveSumScan(memory, memory));
        }
    }

    @MpiTest
    void bitsAndBytesThatAreTypedSoAreCombined(Communicator world) {
        MemorySegment cell = Arena.ofAuto().allocateFrom(JAVA_INT, 0x80 << world.rank());
        world.allReduce(Buf.of(cell), Op.BIT_OR);
        assertThat(cell.get(JAVA_INT, 0)).isEqualTo(0x180);
        world.allReduce(Buf.of(cell).as(ElementType.BYTE), Op.SUM);
        assertThat(cell.get(JAVA_INT, 0)).isEqualTo(0x200);
        byte[] bytes = {3, 100};
        world.allReduce(bytes, Op.SUM);
        assertThat(bytes).containsExactly(6, -56);
    }

    @MpiTest(ranks = 1)
    void anAccumulateNeedsATypeFromItsDataItsResultOrItsTarget(Communicator world) {
        MemorySegment operand = Arena.ofAuto().allocateFrom(JAVA_DOUBLE, 1.5);
        MemorySegment old = Arena.ofAuto().allocate(JAVA_DOUBLE);
        Target target = Target.at(0, 0);
        try (Window window = Window.allocate(world, 16, 1)) {
            window.fence();
            for (Buf memory : untyped()) {
                assertNeedsAs(() -> window.accumulate(memory, target, Op.SUM));
                assertNeedsAs(() -> window.getAndAccumulate(memory, Buf.of(ByteBuffer.allocate(16)), target, Op.MAX));
            }
            window.accumulate(Buf.of(operand), target, Op.BIT_OR);
            window.accumulate(Buf.of(operand), target.as(Datatype.DOUBLE, 1), Op.SUM);
            window.getAndAccumulate(Buf.of(operand), Buf.of(new double[1]), target, Op.SUM);
            window.getAndAccumulate(Buf.of(new double[] {1.5}), Buf.of(old), target, Op.SUM);
            window.fence();
            assertThat(old.get(JAVA_DOUBLE, 0)).isEqualTo(4.5);
            window.swap(Buf.of(operand), Buf.of(old), target);
            window.fence();
            assertThat(old.get(JAVA_DOUBLE, 0)).isEqualTo(6);
            window.getAtomic(Buf.of(old), target);
            window.fence();
            assertThat(old.get(JAVA_DOUBLE, 0)).isEqualTo(1.5);
        }
    }
}
