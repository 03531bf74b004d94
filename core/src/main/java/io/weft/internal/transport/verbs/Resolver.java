package io.weft.internal.transport.verbs;

import static io.weft.internal.transport.verbs.RdmacmHeader.AF_INET;
import static io.weft.internal.transport.verbs.RdmacmHeader.AF_INET6;
import static io.weft.internal.transport.verbs.RdmacmHeader.EADDRINUSE;
import static io.weft.internal.transport.verbs.RdmacmHeader.RDMA_CM_EVENT_ADDR_RESOLVED;
import static io.weft.internal.transport.verbs.RdmacmHeader.RDMA_CM_EVENT_CONNECT_REQUEST;
import static io.weft.internal.transport.verbs.RdmacmHeader.RDMA_CM_EVENT_ESTABLISHED;
import static io.weft.internal.transport.verbs.RdmacmHeader.RDMA_CM_EVENT_ROUTE_RESOLVED;
import static io.weft.internal.transport.verbs.RdmacmHeader.RDMA_PS_UDP;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.weft.internal.os.Library;
import io.weft.internal.transport.NoDeviceException;
import io.weft.internal.transport.verbs.RdmacmHeader.Address4;
import io.weft.internal.transport.verbs.RdmacmHeader.Address6;
import io.weft.internal.transport.verbs.RdmacmHeader.Event;
import io.weft.internal.transport.verbs.RdmacmHeader.EventChannel;
import io.weft.internal.transport.verbs.RdmacmHeader.Identifier;
import io.weft.internal.transport.verbs.RdmacmHeader.Parameters;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Carries one question to an IP address and port of an RDMA fabric, and one answer back, by librdmacm. It uses the port
 * space of datagrams, which needs no queue pair and leaves no state behind. No method waits.
 */
public final class Resolver {
    /** What InfiniBand's service ID resolution has room for. */
    public static final int MOST_DATA_BYTES = 136;

    private static final int BACKLOG = 1024;
    private static final int STEP_MILLIS = 2000;

    private final Device device;
    private final Library library;
    private final Handle channel;
    private final Map<Long, Operation> operations = new HashMap<>();

    /** What the events of one identifier are for. */
    public abstract sealed class Operation permits Service, Question {
        final Handle id;

        private Operation() throws IOException {
            this.id = newIdentifier();
            operations.put(id.address(), this);
        }

        public void close() {
            if (operations.values().remove(this)) {
                id.close();
            }
        }
    }

    /** Answers a question from an address. The question may have zeros at its end. */
    @FunctionalInterface
    public interface Responder {
        byte[] answer(ByteBuffer question, InetSocketAddress from);
    }

    /** An address that is listened on. */
    public final class Service extends Operation {
        private final Responder responder;

        private Service(Responder responder) throws IOException {
            this.responder = responder;
        }

        public int port() throws IOException {
            return Short.toUnsignedInt(networkOrder((short) library.word("rdma_get_src_port", id.address())));
        }
    }

    /** A question under way. One of its two callbacks is called once, unless it is closed. */
    public final class Question extends Operation {
        private final byte[] data;
        private final Consumer<ByteBuffer> onAnswer;
        private final Consumer<String> onFailure;

        private Question(byte[] data, Consumer<ByteBuffer> onAnswer, Consumer<String> onFailure) throws IOException {
            this.data = data;
            this.onAnswer = onAnswer;
            this.onFailure = onFailure;
        }
    }

    public Resolver(Device device, CompletionChannel sleep, String libraryName) throws IOException {
        this.device = device;
        this.library = Library.load(libraryName);
        this.channel = device.adopt(library, library.make("rdma_create_event_channel"), "rdma_destroy_event_channel");
        sleep.watch((int) EventChannel.DESCRIPTOR.get(channel.address()));
    }

    /** Throws {@link NoDeviceException} if no RDMA device has the address. */
    public Service listen(InetSocketAddress address, Responder responder) throws IOException {
        requireOnFabric(address);
        Service service = new Service(responder);
        try (Arena arena = Arena.ofConfined()) {
            library.run(
                    "rdma_bind_addr",
                    service.id.address(),
                    encode(address, arena).address());
            library.run("rdma_listen", service.id.address(), BACKLOG);
            return service;
        } catch (Library.CallException e) {
            service.close();
            throw e.errno() == EADDRINUSE ? e : new NoDeviceException(String.valueOf(e.getMessage()));
        }
    }

    public Question ask(
            InetSocketAddress address, byte[] data, Consumer<ByteBuffer> onAnswer, Consumer<String> onFailure)
            throws IOException {
        requireOnFabric(address);
        Question question = new Question(data, onAnswer, onFailure);
        try (Arena arena = Arena.ofConfined()) {
            library.run(
                    "rdma_resolve_addr",
                    question.id.address(),
                    0,
                    encode(address, arena).address(),
                    STEP_MILLIS);
            return question;
        } catch (IOException e) {
            question.close();
            throw e;
        }
    }

    /** The kernel takes a listener on loopback for one on every device. */
    private static void requireOnFabric(InetSocketAddress address) throws NoDeviceException {
        if (address.getAddress().isLoopbackAddress()) {
            throw new NoDeviceException("loopback is on no RDMA device");
        }
    }

    private Handle newIdentifier() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment id = arena.allocate(JAVA_LONG);
            library.run("rdma_create_id", channel.address(), id.address(), 0, RDMA_PS_UDP);
            return device.adopt(library, id.get(JAVA_LONG, 0), "rdma_destroy_id");
        }
    }

    /** Handles the events that have come. */
    public void advance() throws IOException {
        if (operations.isEmpty()) {
            return;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment pointer = arena.allocate(JAVA_LONG);
            while (library.succeeds("rdma_get_cm_event", channel.address(), pointer.address())) {
                handle(pointer.get(JAVA_LONG, 0));
            }
        }
    }

    /** The event is acknowledged first, since destroying its identifier waits for that. */
    private void handle(long event) throws IOException {
        long id = Event.ID.get(event);
        int kind = (int) Event.KIND.get(event);
        Operation operation = operations.get(kind == RDMA_CM_EVENT_CONNECT_REQUEST ? Event.LISTENER.get(event) : id);
        ByteBuffer data = ByteBuffer.allocate(1 << Byte.SIZE);
        data.put(
                0,
                Library.at(Event.DATA.get(event), Event.DATA_BYTES.get(event)).toArray(JAVA_BYTE));
        library.run("rdma_ack_cm_event", event);
        if (operation instanceof Question question) {
            proceed(question, kind, data);
        } else if (kind == RDMA_CM_EVENT_CONNECT_REQUEST) {
            try {
                if (operation instanceof Service service) {
                    send(
                            "rdma_accept",
                            id,
                            service.responder.answer(
                                    data, decode(Identifier.PEER_ADDRESS.in(Identifier.STRUCT.at(id)))));
                }
            } finally {
                library.tell("rdma_destroy_id", id);
            }
        }
    }

    private void proceed(Question question, int kind, ByteBuffer data) {
        try {
            switch (kind) {
                case RDMA_CM_EVENT_ADDR_RESOLVED ->
                    library.run("rdma_resolve_route", question.id.address(), STEP_MILLIS);
                case RDMA_CM_EVENT_ROUTE_RESOLVED -> send("rdma_connect", question.id.address(), question.data);
                case RDMA_CM_EVENT_ESTABLISHED -> {
                    question.close();
                    question.onAnswer.accept(data);
                }
                default -> throw new IOException(library.text("rdma_event_str", kind));
            }
        } catch (IOException e) {
            question.close();
            question.onFailure.accept(String.valueOf(e.getMessage()));
        }
    }

    private void send(String function, long id, byte[] data) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment parameters = Parameters.STRUCT.allocate(arena);
            Parameters.DATA.set(parameters, arena.allocateFrom(JAVA_BYTE, data).address());
            Parameters.DATA_BYTES.set(parameters, data.length);
            library.run(function, id, parameters.address());
        }
    }

    private static MemorySegment encode(InetSocketAddress address, Arena arena) {
        MemorySegment memory = Address6.STRUCT.allocate(arena);
        MemorySegment host = MemorySegment.ofArray(address.getAddress().getAddress());
        if (address.getAddress() instanceof Inet6Address wide) {
            Address6.FAMILY.set(memory, AF_INET6);
            Address6.PORT.set(memory, networkOrder((short) address.getPort()));
            Address6.HOST.in(memory).copyFrom(host);
            Address6.SCOPE.set(memory, wide.getScopeId());
        } else {
            Address4.FAMILY.set(memory, AF_INET);
            Address4.PORT.set(memory, networkOrder((short) address.getPort()));
            Address4.HOST.in(memory).copyFrom(host);
        }
        return memory;
    }

    private static InetSocketAddress decode(MemorySegment memory) throws UnknownHostException {
        boolean wide = Address6.FAMILY.get(memory) == AF_INET6;
        return new InetSocketAddress(
                InetAddress.getByAddress(
                        (wide ? Address6.HOST : Address4.HOST).in(memory).toArray(JAVA_BYTE)),
                (wide ? Address6.PORT : Address4.PORT).in(memory).asByteBuffer().getChar());
    }

    /** Both of Weft's architectures are little-endian. */
    private static short networkOrder(short port) {
        return Short.reverseBytes(port);
    }
}
