package io.weft.c.ucp;

import io.weft.c.C;
import io.weft.c.Cell;
import io.weft.internal.ucp.UcxConnectionRequest;
import io.weft.messaging.Listener;
import java.net.InetSocketAddress;
import java.util.function.Consumer;

/** Listeners and their clients. */
final class ListenerCalls {
    static final class ListenerHandle extends Handle {
        private final Listener listener;

        ListenerHandle(Listener listener) {
            this.listener = listener;
        }
    }

    static final class Client extends Handle {
        final UcxConnectionRequest request;

        Client(UcxConnectionRequest request) {
            this.request = request;
        }
    }

    private ListenerCalls() {}

    static void create(WorkerHandle worker, long params, Cell result) {
        InetSocketAddress address = SocketAddresses.read(Layouts.LISTENER_SOCKADDR.get(params));
        result.set(new ListenerHandle(worker.worker.listen(address, handler(worker, params))).number);
    }

    private static Consumer<UcxConnectionRequest> handler(WorkerHandle worker, long params) {
        long decider = Layouts.LISTENER_CONN_HANDLER_CB.get(params);
        long acceptor = Layouts.LISTENER_ACCEPT_HANDLER_CB.get(params);
        if ((decider == 0) == (acceptor == 0)) {
            throw Errors.invalid("a listener needs either a conn_handler or an accept_handler");
        }
        long argument =
                (decider != 0 ? Layouts.LISTENER_CONN_HANDLER_ARG : Layouts.LISTENER_ACCEPT_HANDLER_ARG).get(params);
        return decider != 0
                ? client -> C.call(decider, new Client(client).number, argument)
                : client -> C.call(
                        acceptor, EndpointHandle.created(worker, worker.worker.accept(client), 0).number, argument);
    }

    static void destroy(ListenerHandle listener) {
        listener.release();
        listener.listener.close();
    }

    static void query(ListenerHandle listener, long attributes) {
        Layouts.LISTENER_ATTR_SOCKADDR.setAddress(attributes, listener.listener::address);
    }

    static void reject(long listener, Client client) {
        client.release();
        client.request.reject();
    }

    static void queryClient(Client client, long attributes) {
        Layouts.CLIENT_ATTR_CLIENT_ADDRESS.setAddress(attributes, client.request::clientAddress);
        Layouts.CLIENT_ATTR_CLIENT_ID.set(attributes, client.request.clientId());
    }
}
