package io.weft.library;

import static io.weft.testing.OrderedItems.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.memory.Buf;
import io.weft.messaging.Operation;
import io.weft.messaging.RegisteredMemory;
import io.weft.messaging.RemoteMemory;
import io.weft.testing.OrderedItems;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Buffers keep their values whatever their byte order and layout, and wherever a transfer is cut. */
class ByteOrderOfBuffersTest extends Connected {
    @Test
    void aStreamMayComeInPiecesOfAnyLength() {
        for (int seed = 0; seed < 12; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            OrderedItems items = new OrderedItems(random, OrderedItems.randomFields(random), 3000);
            byte[] bytes = items.pack(numbers(seed), ByteOrder.nativeOrder());
            List<Integer> cuts = items.cuts(random);
            Operation<Long> reading = toClient.readFully(items.buffer());
            for (int i = 1; i < cuts.size(); i++) {
                toServer.write(Buf.of(bytes, cuts.get(i - 1), cuts.get(i) - cuts.get(i - 1)))
                        .await();
            }
            reading.await();
            items.assertHolds(numbers(seed));
        }
    }

    @Test
    void remoteMemoryHoldsTheElementsInNativeOrder() {
        RegisteredMemory memory = server.allocate(1 << 18);
        RemoteMemory remote = toServer.remoteMemory(memory.key());
        for (int seed = 0; seed < 8; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            OrderedItems items = new OrderedItems(random, OrderedItems.randomFields(random), 10_000);
            remote.put(items.fill(numbers(seed)).buffer(), 3).await();
            toServer.flush().await();
            assertThat(memory.segment().asSlice(3, items.buffer().byteSize()).toArray(ValueLayout.JAVA_BYTE))
                    .isEqualTo(items.pack(numbers(seed), ByteOrder.nativeOrder()));
            remote.get(items.fill(_ -> 0).buffer(), 3).await();
            items.assertHolds(numbers(seed));
        }
    }
}
