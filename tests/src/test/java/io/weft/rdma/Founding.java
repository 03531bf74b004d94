package io.weft.rdma;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.memory.Buf;
import io.weft.messaging.ConnectionRequest;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Listener;
import io.weft.messaging.Messaging;
import io.weft.messaging.Worker;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.window.Target;
import io.weft.mpi.window.Window;
import io.weft.shmem.Shmem;
import io.weft.shmem.SymmetricLongs;
import java.lang.foreign.ValueLayout;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;

/** The programs that crashed the C stacks on hosts with RDMA. Each prints its name once it has passed. */
public final class Founding {
    private Founding() {}

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            smallWindow(world);
            try (Shmem shmem = Shmem.init(world);
                    SymmetricLongs count = shmem.allocateLongs(1)) {
                count.add(0, 1, (shmem.pe() + 1) % shmem.size());
                shmem.barrier();
                assertThat(count.get(0)).isOne();
            }
            if (world.rank() == 0) {
                clientAndServer(Map.of(), InetAddress.ofLiteral(args[0]));
                System.out.println("passed");
            }
        }
    }

    /** Open MPI crashed here when a transport that policy had ruled out was selected all the same. */
    static void smallWindow(Communicator world) {
        try (Window window = Window.allocate(world, Long.BYTES, Long.BYTES)) {
            window.fence();
            window.put(Buf.of(new long[] {world.rank() + 1}), Target.at((world.rank() + 1) % world.size(), 0));
            window.fence();
            assertThat(window.segment().get(ValueLayout.JAVA_LONG, 0))
                    .isEqualTo((world.rank() + world.size() - 1) % world.size() + 1);
        }
    }

    /** UCX crashed here when one of two connection managers had not opened. Returns the transport. */
    static String clientAndServer(Map<String, String> settings, InetAddress host) {
        try (Messaging messaging = Messaging.init(settings)) {
            Worker server = messaging.newWorker();
            Listener listener = server.listen(new InetSocketAddress(host, 0), ConnectionRequest::accept);
            Endpoint endpoint = messaging.newWorker().connect(listener.address());
            endpoint.send(Buf.of(new int[] {42}), 1).await();
            int[] got = new int[1];
            server.receive(Buf.of(got), 1).await();
            assertThat(got).containsExactly(42);
            return endpoint.transport();
        }
    }
}
