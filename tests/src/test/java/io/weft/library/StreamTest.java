package io.weft.library;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.messaging.Threading;
import io.weft.testing.Data;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class StreamTest extends Connected {
    @Test
    void bytesComeInOrderHoweverWritesAndReadsAreCut() {
        for (String budget : List.of("64m", "100k")) {
            reconnect(Threading.PROGRESS_THREAD, Threading.PROGRESS_THREAD, "unexpected_budget", budget);
            SplittableRandom random = new SplittableRandom(1);
            byte[] data = Data.bytes(1, 3_000_000);
            for (int done = 0, length; done < data.length; done += length) {
                length = Math.min(data.length - done, random.nextInt(1 << random.nextInt(19)));
                toServer.write(Buf.of(data, done, length));
            }
            byte[] got = new byte[data.length];
            for (long done = 0; done < got.length; ) {
                Buf part = Buf.of(got, done, Math.min(got.length - done, 1 + random.nextInt(1 << random.nextInt(19))));
                boolean fully = random.nextBoolean();
                long count = (fully ? toClient.readFully(part) : toClient.read(part)).await();
                assertThat(count).isBetween(fully ? part.count() : 1, part.count());
                done += count;
            }
            Data.assertSame(budget, got, data);
        }
    }

    @Test
    void afterAnOrderlyCloseTheRestIsReadAndThenTheEnd() {
        toServer.write(Buf.of(new byte[] {1, 2, 3}));
        toServer.close();
        toClient.closed().await();
        byte[] got = new byte[5];
        assertThat(toClient.readFully(Buf.of(got)).await()).isEqualTo(3);
        assertThat(got).containsExactly(1, 2, 3, 0, 0);
        assertThat(toClient.read(Buf.of(got)).await()).isEqualTo(-1);
    }

    @Test
    void aForcedCloseIsNeverTakenForTheEnd() {
        toServer.write(word(1)).await();
        toServer.abort();
        assertThat(toClient.read(word(0)).await()).isEqualTo(8);
        assertFails(ErrorClass.PEER_FAILED, toClient.read(word(0))::await, "has closed its connection");
    }

    @Test
    void aCancelledReadLosesNoByte() {
        assertThat(toClient.read(word(0)).cancel()).isTrue();
        toServer.write(word(9));
        long[] got = new long[1];
        toClient.readFully(Buf.of(got)).await();
        assertThat(got).containsExactly(9);
    }

    @Test
    void theChannelWorksWithTheJdksStreams() throws Exception {
        byte[] data = Data.bytes(2, 500_000);
        FutureTask<byte[]> reader = new FutureTask<>(
                () -> Channels.newInputStream(toClient.channel()).readAllBytes());
        Thread.startVirtualThread(reader);
        try (OutputStream out = Channels.newOutputStream(toServer.channel())) {
            out.write(data);
        }
        Data.assertSame("the stream", reader.get(), data);
        assertThatThrownBy(() -> toServer.channel().write(ByteBuffer.allocate(1)))
                .isInstanceOf(ClosedChannelException.class);
    }

    @Test
    void anInterruptClosesTheChannel() {
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> toClient.channel().read(ByteBuffer.allocate(1)))
                .isInstanceOf(ClosedByInterruptException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(toClient.channel().isOpen()).isFalse();
    }

    @Test
    void aChannelsReadThatACallbackIsRefusedLosesNoByte() {
        FutureTask<Integer> read = new FutureTask<>(() -> toClient.channel().read(ByteBuffer.allocate(8)));
        toClient.connected().whenDone((_, _) -> read.run());
        assertThatThrownBy(read::get).hasMessageContaining("a callback must not wait");
        toServer.write(word(9));
        toServer.close();
        long[] got = new long[1];
        toClient.readFully(Buf.of(got)).await();
        assertThat(got).containsExactly(9);
    }
}
