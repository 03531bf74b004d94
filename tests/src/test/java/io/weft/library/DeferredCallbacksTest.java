package io.weft.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.memory.Buf;
import io.weft.messaging.Operation;
import io.weft.messaging.Received;
import io.weft.messaging.Threading;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DeferredCallbacksTest extends Connected {
    private final List<Integer> calls = new ArrayList<>();

    @BeforeEach
    @Override
    void connect() {
        reconnect(Threading.PROGRESS_THREAD, Threading.DEFERRED_CALLBACKS);
    }

    @Test
    void dataMovesWithoutProgressAndCallbacksDoNot() {
        Operation<Received> receive = server.receive(word(0), TAG);
        receive.whenDone((_, _) -> {
            throw new IllegalStateException("mine");
        });
        receive.whenDone((_, _) -> calls.add(1));
        toServer.sendSynchronous(word(1), TAG).await();
        receive.await();
        assertThat(server.tryProbe(TAG)).isEmpty();
        assertThat(calls).isEmpty();
        assertThat(server.arm(() -> {})).isFalse();
        assertThat(server.arm(() -> {})).isFalse();

        assertThatThrownBy(server::progress).hasMessage("mine");
        assertThat(server.progress()).isTrue();
        assertThat(calls).containsExactly(1);
    }

    @Test
    void theProgramRunsBetweenTwoActiveMessages() {
        server.onActiveMessage(1, message -> calls.add((int) message.byteSize()));
        for (int i = 0; i < 3; i++) {
            toServer.sendActive(Buf.of(new byte[i]), 1, Buf.EMPTY);
        }
        catchUp();
        for (int i = 0; i < 3; i++) {
            Workers.pollUntil(() -> !calls.isEmpty(), server);
            assertThat(calls).containsExactly(i);
            calls.clear();
        }
    }

    @Test
    void aHandlerMayBeSetInReactionToWhatCameBeforeItsMessages() {
        server.receive(word(0), TAG).whenDone((_, _) -> calls.add(-1));
        toServer.send(word(1), TAG);
        for (int i = 0; i < 200; i++) {
            toServer.sendActive(Buf.of(new byte[i]), 1, Buf.EMPTY);
        }
        catchUp();
        server.progress();
        assertThat(calls).containsExactly(-1);
        server.onActiveMessage(1, message -> calls.add((int) message.byteSize()));
        Workers.pollUntil(() -> calls.size() == 201, server);
        assertThat(calls).isEqualTo(IntStream.range(-1, 200).boxed().toList());
    }
}
