package io.weft.library;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.memory.Buf;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Operation;
import io.weft.testing.Data;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Two workers that both connect to each other. */
class PairedTest extends Connected {
    private static long readWord(Endpoint endpoint) {
        long[] word = new long[1];
        assertThat(endpoint.readFully(Buf.of(word)).await()).isEqualTo(8);
        return word[0];
    }

    @Test
    void endpointsPairInTheOrderOfTheirMakingHoweverLate() {
        CompletableFuture<Endpoint> arrived = new CompletableFuture<>();
        server.onConnect(arrived::complete);
        Endpoint first = client.connectPaired(server.address());
        first.write(word(1)).await();
        first.close();
        arrived.join().closed().await();
        Endpoint second = client.connectPaired(server.address());
        second.write(word(2)).await();

        assertThat(readWord(server.connectPaired(client.address()))).isEqualTo(1);
        Endpoint back = server.connectPaired(client.address());
        assertThat(readWord(back)).isEqualTo(2);

        byte[] sent = Data.bytes(1, 1_000_003);
        byte[] got = new byte[sent.length];
        Operation<Long> read = second.readFully(Buf.of(got));
        back.write(Buf.of(sent)).await();
        read.await();
        assertThat(got).isEqualTo(sent);
    }

    @Test
    void anEndpointIsTheSourceOfItsPartnersMessagesAndOutlivesIt() {
        CompletableFuture<Endpoint> source = new CompletableFuture<>();
        server.onActiveMessage(1, message -> source.complete(message.source()));
        Endpoint there = client.connectPaired(server.address());
        Endpoint back = server.connectPaired(client.address());
        there.sendActive(Buf.EMPTY, 1, Buf.EMPTY);
        assertThat(source.join()).isSameAs(back);
        there.close();
        back.send(word(5), TAG).await();
        assertThat(client.receive(word(0), TAG).await().byteSize()).isEqualTo(8);
    }

    @Test
    void aReadEndsOnlyWithWholeItems() {
        Operation<Long> read = toClient.read(Buf.of(new long[4]), 8);
        toServer.write(Buf.of(new byte[11])).await();
        catchUp();
        assertThat(read.test()).isFalse();
        assertThat(toClient.isReadable()).isFalse();
        toServer.write(Buf.of(new byte[5])).await();
        assertThat(read.await()).isEqualTo(16);
        toServer.write(Buf.of(new byte[1])).await();
        catchUp();
        assertThat(toClient.isReadable()).isTrue();
    }

    @Test
    void eachSideLearnsItsOwnSocketAddress() {
        assertThat(toServer.localSocketAddress()).isPresent().isEqualTo(toClient.socketAddress());
        assertThat(toClient.localSocketAddress()).isPresent().isEqualTo(toServer.socketAddress());
    }
}
