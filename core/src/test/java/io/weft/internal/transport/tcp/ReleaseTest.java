package io.weft.internal.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.internal.config.Settings;
import io.weft.internal.transport.DropCounter;
import io.weft.internal.transport.FrameSink;
import io.weft.internal.transport.Link;
import io.weft.internal.transport.PeerPolicy;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.util.Doorbell;
import io.weft.internal.util.Log;
import io.weft.internal.util.Secret;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ReleaseTest {
    private final Secret secret = Secret.random();

    @Test
    void theAsyncThreadSurvivesALinkThatIsDiscardedWhileItServesIt() throws IOException, InterruptedException {
        TcpTransport transport = new TcpTransport(contextOf(0));
        TcpTransport peer = new TcpTransport(contextOf(1));
        Thread thread = transport.threads().getFirst();
        List<Throwable> uncaught = new CopyOnWriteArrayList<>();
        thread.setUncaughtExceptionHandler((_, e) -> uncaught.add(e));
        try {
            Link link = transport.connect(1, peer.address(), secret);
            while (transport.poll() == 0) {
                Thread.sleep(1);
            }
            // The end of the stream brings the thread to the link, where it waits for this lock.
            synchronized (link) {
                peer.close();
                while (thread.getState() != Thread.State.BLOCKED) {
                    Thread.sleep(1);
                }
                transport.release(link);
                transport.discard(link);
            }
        } finally {
            transport.close();
        }
        thread.join();
        assertThat(uncaught).isEmpty();
    }

    private TransportContext contextOf(long id) {
        Log log = new Log("test", Log.Level.ERROR);
        Settings settings = new Settings(Map.of(), Map.of(), Map.of());
        FrameSink sink = new FrameSink() {
            @Override
            public void onFrame(int kind, long a, long b, long c, MemorySegment memory, long offset, int length) {}

            @Override
            public void onFailure(String reason) {}
        };
        return new TransportContext(
                id, PeerPolicy.RANK, 1, secret, settings, new Doorbell(), log, new DropCounter(log), _ -> sink);
    }
}
