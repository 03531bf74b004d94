package io.weft.library;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.memory.Buf;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Threading;
import io.weft.messaging.Worker;
import io.weft.testing.OverTransports;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;

/** A class of tests that must hold over every transport. Each starts with a client that is connected to a server. */
@ParameterizedClass
@OverTransports({"local", "shm", "tcp", "ud"})
@Timeout(60)
abstract class Connected {
    static final long TAG = 7;

    /** On both sides of each size at which the protocol changes. */
    static final int[] SIZES = {0, 1, 33, 16_384, 16_385, 65_536, 65_537, 131_072, 131_073, 1_000_003};

    @Parameter
    String transport;

    @AutoClose
    final Workers workers = new Workers();

    Worker client;
    Worker server;
    Endpoint toServer;
    Endpoint toClient;

    @BeforeEach
    void connect() {
        reconnect(Threading.PROGRESS_THREAD, Threading.PROGRESS_THREAD);
    }

    void reconnect(Threading ofClient, Threading ofServer, String... more) {
        String[] settings =
                Stream.concat(Stream.of("tls", transport), Stream.of(more)).toArray(String[]::new);
        client = workers.make(ofClient, settings);
        server = workers.make(ofServer, settings);
        Workers.Pair pair = Workers.connect(client, server);
        toServer = pair.toServer();
        toClient = pair.toClient();
        assertThat(List.of(toServer.transport(), toClient.transport())).containsOnly(transport);
    }

    /** Returns once the server has taken in all that the client has sent. */
    void catchUp() {
        toServer.send(Buf.EMPTY, Long.MIN_VALUE).await();
        server.receive(Buf.EMPTY, Long.MIN_VALUE).await();
    }

    /** Returns a buffer that cannot take the value 0. */
    static Buf choosy() {
        return Buf.ofRecords(new Positive[1]);
    }

    record Positive(long value) {
        Positive {
            if (value <= 0) {
                throw new IllegalArgumentException("it is not positive");
            }
        }
    }

    static Buf word(long value) {
        return Buf.of(new long[] {value});
    }
}
