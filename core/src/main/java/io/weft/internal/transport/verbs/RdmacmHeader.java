package io.weft.internal.transport.verbs;

import io.weft.internal.os.Struct;
import io.weft.internal.os.Struct.Field;

/** What Weft uses of rdma/rdma_cma.h. A test has the C compiler check every constant and field here. */
final class RdmacmHeader {
    static final int RDMA_PS_UDP = 273;
    static final int RDMA_CM_EVENT_ADDR_RESOLVED = 0;
    static final int RDMA_CM_EVENT_ROUTE_RESOLVED = 2;
    static final int RDMA_CM_EVENT_CONNECT_REQUEST = 4;
    static final int RDMA_CM_EVENT_ESTABLISHED = 9;
    static final int AF_INET = 2;
    static final int AF_INET6 = 10;
    static final int EADDRINUSE = 98;

    private RdmacmHeader() {}

    static final class EventChannel {
        static final Struct STRUCT = new Struct("rdma_event_channel", 4);
        static final Field DESCRIPTOR = STRUCT.field("fd", 0, 4);

        private EventChannel() {}
    }

    static final class Identifier {
        static final Struct STRUCT = new Struct("rdma_cm_id", 416);
        static final Field PEER_ADDRESS = STRUCT.field("route.addr.dst_sin6", 160, 28);

        private Identifier() {}
    }

    static final class Event {
        static final Struct STRUCT = new Struct("rdma_cm_event", 80);
        static final Field ID = STRUCT.field("id", 0, 8);
        static final Field LISTENER = STRUCT.field("listen_id", 8, 8);
        static final Field KIND = STRUCT.field("event", 16, 4);
        static final Field DATA = STRUCT.field("param.ud.private_data", 24, 8);
        static final Field DATA_BYTES = STRUCT.field("param.ud.private_data_len", 32, 1);

        private Event() {}
    }

    static final class Parameters {
        static final Struct STRUCT = new Struct("rdma_conn_param", 24);
        static final Field DATA = STRUCT.field("private_data", 0, 8);
        static final Field DATA_BYTES = STRUCT.field("private_data_len", 8, 1);

        private Parameters() {}
    }

    static final class Address4 {
        static final Struct STRUCT = new Struct("sockaddr_in", 16);
        static final Field FAMILY = STRUCT.field("sin_family", 0, 2);
        static final Field PORT = STRUCT.field("sin_port", 2, 2);
        static final Field HOST = STRUCT.field("sin_addr", 4, 4);

        private Address4() {}
    }

    static final class Address6 {
        static final Struct STRUCT = new Struct("sockaddr_in6", 28);
        static final Field FAMILY = STRUCT.field("sin6_family", 0, 2);
        static final Field PORT = STRUCT.field("sin6_port", 2, 2);
        static final Field HOST = STRUCT.field("sin6_addr", 8, 16);
        static final Field SCOPE = STRUCT.field("sin6_scope_id", 24, 4);

        private Address6() {}
    }
}
