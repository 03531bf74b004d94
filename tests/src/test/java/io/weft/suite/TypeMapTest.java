package io.weft.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.mpi.Communicator;
import io.weft.mpi.Packing;
import io.weft.mpi.Status;
import io.weft.testing.Data;
import java.io.ByteArrayOutputStream;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Random nested datatypes against {@link ModelType}. */
class TypeMapTest extends Suite {
    private static final int SEEDS = 5000;
    private static final int SEEDS_OF_MESSAGES = 150;
    private static final int MOST_BYTES = 8 << 20;

    /** Items of a type in memory that is just large enough. */
    private record Placed(ModelType model, int count, List<ModelType.Entry> elements, int origin, int bytes) {
        static Placed of(ModelType model, int count) {
            ModelType all = new ModelType(model.type(), model.items(count, 0), "");
            int origin = (int) Math.max(0, -all.firstByte());
            return new Placed(model, count, all.elements(), origin, (int) Math.max(0, all.end()) + origin);
        }

        Buf in(byte[] memory) {
            return Buf.of(memory).as(model.type(), count, origin);
        }

        byte[] pack(byte[] memory, boolean reversed) {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            for (ModelType.Entry element : elements) {
                for (int i = 0; i < element.bytes(); i++) {
                    packed.write(memory[origin + (int) element.at() + (reversed ? element.bytes() - 1 - i : i)]);
                }
            }
            return packed.toByteArray();
        }

        byte[] unpack(byte[] packed) {
            byte[] memory = new byte[bytes];
            int position = 0;
            for (ModelType.Entry element : elements) {
                System.arraycopy(packed, position, memory, origin + (int) element.at(), element.bytes());
                position += element.bytes();
            }
            return memory;
        }

        /** The standard forbids a receive into a type that names a byte twice. */
        boolean overlaps() {
            BitSet named = new BitSet();
            elements.forEach(each -> named.set(origin + (int) each.at(), origin + (int) each.at() + each.bytes()));
            return named.cardinality() < count * model.size();
        }
    }

    private static ModelType typeOf(int seed) {
        Random random = new Random(seed);
        return ModelType.random(random, 1 + seed % 4);
    }

    @Test
    void sizesAndBoundsAreThoseOfTheTypeMap() {
        for (int seed = 0; seed < SEEDS; seed++) {
            ModelType model = typeOf(seed);
            Datatype type = model.type();
            assertThat(List.of(
                            type.byteSize(),
                            type.lowerBound(),
                            type.extent(),
                            type.trueLowerBound(),
                            type.trueExtent()))
                    .as(model.recipe())
                    .containsExactly(
                            model.size(),
                            model.lowerBound(),
                            model.extent(),
                            model.firstByte(),
                            model.end() - model.firstByte());
        }
    }

    @Test
    void elementsAreCountedInEveryPrefix() {
        for (int seed = 0; seed < SEEDS / 10; seed++) {
            ModelType model = typeOf(seed);
            long bytes = 0;
            long count = 0;
            for (ModelType.Entry element : Placed.of(model, 2).elements()) {
                bytes += element.bytes();
                assertThat(model.type().elementsIn(bytes)).as(model.recipe()).hasValue(++count);
                assertThat(model.type().elementsIn(bytes - 1).isPresent()).isEqualTo(element.bytes() == 1);
            }
        }
    }

    @Test
    void packingFollowsTheTypeMap() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Placed items = Placed.of(typeOf(seed), seed % 3 + 1);
            String what = items.model().recipe();
            byte[] memory = Data.bytes(seed, items.bytes());
            byte[] packed = new byte[(int) items.in(memory).byteSize()];
            byte[] external = packed.clone();
            Packing.pack(items.in(memory), Buf.of(packed));
            Packing.packExternal(items.in(memory), Buf.of(external));
            Data.assertSame(what, packed, items.pack(memory, false));
            Data.assertSame(what, external, items.pack(memory, ByteOrder.nativeOrder() != ByteOrder.BIG_ENDIAN));
            if (!items.overlaps()) {
                byte[] back = new byte[items.bytes()];
                byte[] backFromExternal = back.clone();
                Packing.unpack(Buf.of(packed), items.in(back));
                Packing.unpackExternal(Buf.of(external), items.in(backFromExternal));
                Data.assertSame(what, back, items.unpack(packed));
                Data.assertSame(what, backFromExternal, back);
            }
        }
    }

    @MpiTest(timeoutSeconds = 120)
    void messagesAreCutIntoPiecesAnywhereInAType(Communicator world) {
        for (int seed = 0; seed < SEEDS_OF_MESSAGES; seed++) {
            ModelType model = typeOf(seed);
            long bySize = SIZES[seed % (SIZES.length - 1)] / Math.max(1, model.size()) + 1;
            Placed items = Placed.of(model, (int) Math.min(bySize, MOST_BYTES / Math.max(1, model.extent()) + 1));
            byte[] memory = Data.bytes(seed, items.bytes());
            byte[] packed = new byte[(int) items.in(memory).byteSize()];
            world.sendReceive(items.in(memory), next(world), TAG, Buf.of(packed), previous(world), TAG);
            Data.assertSame(model.recipe(), packed, items.pack(memory, false));
            if (!items.overlaps()) {
                byte[] back = new byte[items.bytes()];
                Status status =
                        world.sendReceive(items.in(memory), next(world), TAG, items.in(back), previous(world), TAG);
                Data.assertSame(model.recipe(), back, items.unpack(packed));
                assertThat(status.count(model.type())).hasValue(model.size() == 0 ? 0 : items.count());
            }
        }
    }
}
