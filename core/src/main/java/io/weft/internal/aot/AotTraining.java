package io.weft.internal.aot;

import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;
import io.weft.mpi.window.LockMode;
import io.weft.mpi.window.Target;
import io.weft.mpi.window.Window;
import java.nio.ByteBuffer;

/** A short job that loads the classes of most jobs. The JVM makes its ahead-of-time cache from that. */
public final class AotTraining {
    private static final int LONG_MESSAGE_DOUBLES = 40_000;

    private AotTraining() {}

    /** The arguments are further classes to load. */
    public static void main(String[] arguments) throws ClassNotFoundException {
        for (String name : arguments) {
            var _ = Class.forName(name).getMethods();
        }
        try (Mpi mpi = Mpi.init()) {
            exercise(mpi.world());
            // A rank of a binding ends with a barrier.
            mpi.world().barrier();
        }
    }

    /** All ranks of the job call it. */
    public static void exercise(Communicator world) {
        int next = (world.rank() + 1) % world.size();
        int previous = (world.rank() + world.size() - 1) % world.size();
        for (int length : new int[] {1, LONG_MESSAGE_DOUBLES}) {
            double[] data = new double[length];
            double[] all = new double[world.size() * length];
            Request.awaitAll(world.receiveAsync(new double[length], previous, 0), world.sendAsync(data, next, 0));
            world.sendReceive(
                    Buf.of(data), next, 0, Buf.of(ByteBuffer.allocateDirect(length * Double.BYTES)), previous, 0);
            world.broadcast(data, 0);
            world.allReduce(data, Op.SUM);
            world.gather(Buf.of(data), Buf.of(all), 0);
            world.allToAll(Buf.of(all), Buf.of(all.clone()));
        }
        // Rank 0 of a communicator has work of its own, and each rank makes another cache.
        for (int first = 0; first < world.size(); first++) {
            world.split(0, world.rank() == first ? 0 : 1).duplicate().barrier();
        }
        Buf column = Buf.of(new double[3]).as(Datatype.DOUBLE.vector(2, 1, 2), 1);
        world.async(all -> all.broadcast(column, 0)).await();
        try (Window window = Window.create(world, Buf.of(new long[1]))) {
            window.lock(next, LockMode.EXCLUSIVE);
            window.getAndUpdate(Target.at(next, 0), Op.SUM, 1);
            window.unlock(next);
        }
    }
}
