import io.weft.WeftException;
import io.weft.memory.Buf;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Listener;
import io.weft.messaging.Message;
import io.weft.messaging.Messaging;
import io.weft.messaging.Worker;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * A server that answers each message with its bytes in reverse, and its client. No launcher is needed:
 *
 * <pre>
 * java -cp "$(bin/weft classpath)" examples/ClientServer.java [-l ADDRESS] [-p PORT]
 * java -cp "$(bin/weft classpath)" examples/ClientServer.java -a ADDRESS [-p PORT] [-c tag|am|stream] [-s BYTES]
 * </pre>
 */
public final class ClientServer {
    private static final int REQUEST = 1;
    private static final int REPLY = 2;
    private static final int LARGEST = 16 << 20;
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final String USAGE = "usage: ClientServer [-l ADDRESS] [-p PORT]\n"
            + "       ClientServer -a ADDRESS [-p PORT] [-c tag|am|stream] [-s BYTES, from 1 to " + LARGEST + "]";

    private ClientServer() {}

    public static void main(String[] args) {
        Map<String, String> options =
                new HashMap<>(Map.of("-a", "", "-l", "127.0.0.1", "-p", "13337", "-c", "stream", "-s", "1024"));
        for (int i = 0; i < args.length; i += 2) {
            if (i + 1 == args.length || options.replace(args[i], args[i + 1]) == null) {
                fail(2, args[i] + " is no option, or lacks its value\n" + USAGE);
            }
        }
        int port = number(options, "-p", 0, 65_535);
        int size = number(options, "-s", 1, LARGEST);
        if (!List.of("tag", "am", "stream").contains(options.get("-c"))) {
            fail(2, "-c must be tag, am or stream, not " + options.get("-c"));
        }
        try (Messaging messaging = Messaging.init()) {
            Worker worker = messaging.newWorker();
            if (options.get("-a").isEmpty()) {
                serve(worker, new InetSocketAddress(options.get("-l"), port));
            } else {
                ask(worker, new InetSocketAddress(options.get("-a"), port), options.get("-c"), size);
            }
        } catch (WeftException e) {
            fail(1, e.getMessage());
        }
    }

    private static void serve(Worker worker, InetSocketAddress address) {
        worker.onActiveMessage(REQUEST, message -> {
            if (message.byteSize() <= LARGEST) {
                byte[] bytes = new byte[(int) message.byteSize()];
                message.receive(Buf.of(bytes)).whenDone((_, error) -> {
                    if (error == null) {
                        message.source().sendActive(Buf.of(reversed(bytes)), REPLY, Buf.EMPTY);
                    }
                });
            }
        });
        Listener listener = worker.listen(address, request -> {
            Endpoint client = request.accept();
            client.onFailure(error -> System.err.println(error.getMessage()));
            Thread.startVirtualThread(() -> answerStream(client));
        });
        System.out.println("listening on " + listener.address().getHostString() + " port "
                + listener.address().getPort());
        while (true) {
            Message message = worker.claim(REQUEST, Worker.EXACT_MASK).await();
            Thread.startVirtualThread(() -> answerTagged(message));
        }
    }

    private static void answerTagged(Message message) {
        Endpoint client = message.status().source();
        try {
            byte[] bytes = new byte[Math.clamp(message.status().byteSize(), 0, LARGEST)];
            message.receive(Buf.of(bytes)).await();
            client.send(Buf.of(reversed(bytes)), REPLY).await();
        } catch (WeftException e) {
            client.abort();
        }
    }

    /** A stream has no messages, so each request begins with its length. */
    private static void answerStream(Endpoint client) {
        try {
            int[] length = new int[1];
            while (client.readFully(Buf.of(length)).await() == Integer.BYTES) {
                byte[] bytes = new byte[Math.clamp(length[0], 0, LARGEST)];
                client.readFully(Buf.of(bytes)).await();
                client.write(Buf.of(reversed(bytes))).await();
            }
        } catch (WeftException e) {
            client.abort();
        }
    }

    private static void ask(Worker worker, InetSocketAddress address, String way, int size) {
        byte[] request = new byte[size];
        byte[] reply = new byte[size];
        new SplittableRandom().nextBytes(request);
        try (Endpoint server = worker.connect(address)) {
            server.connected().await();
            // A receive belongs to the worker and not to an endpoint. Closing the worker ends it if the server dies.
            server.onFailure(error -> {
                System.err.println(error.getMessage());
                worker.close();
            });
            switch (way) {
                case "tag" -> {
                    server.send(Buf.of(request), REQUEST).await();
                    worker.receive(Buf.of(reply), REPLY).await(PATIENCE);
                }
                case "am" -> askActively(worker, server, request, reply);
                default -> {
                    server.write(Buf.join(Buf.of(new int[] {size}), Buf.of(request)))
                            .await();
                    server.readFully(Buf.of(reply)).await(PATIENCE);
                }
            }
            if (!Arrays.equals(reply, reversed(request))) {
                fail(1, "the reply is wrong or missing");
            }
            System.out.println(
                    "the reply of " + size + " bytes by " + way + " over " + server.transport() + " is right");
        }
    }

    private static void askActively(Worker worker, Endpoint server, byte[] request, byte[] reply) {
        CompletableFuture<Object> answered = new CompletableFuture<>();
        worker.onActiveMessage(
                REPLY, message -> message.receive(Buf.of(reply)).whenDone((got, _) -> answered.complete(got)));
        server.closed().whenDone((_, _) -> answered.complete(null));
        server.sendActive(Buf.of(request), REQUEST, Buf.EMPTY).await();
        answered.completeOnTimeout(null, PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    }

    private static byte[] reversed(byte[] bytes) {
        byte[] result = new byte[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            result[i] = bytes[bytes.length - 1 - i];
        }
        return result;
    }

    private static int number(Map<String, String> options, String name, int least, int most) {
        String text = options.get(name);
        int value = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
        if (value < least || value > most) {
            fail(2, name + " must be a number from " + least + " to " + most + ", not " + text);
        }
        return value;
    }

    private static void fail(int status, String message) {
        System.err.println("ClientServer: " + message);
        System.exit(status);
    }
}
