package io.weft.internal.binding;

import io.weft.internal.collective.schedule.Team;
import io.weft.internal.serialization.ObjectCodec;
import io.weft.memory.Buf;
import io.weft.mpi.Mpi;
import io.weft.mpi.Packing;
import org.jspecify.annotations.Nullable;

/** Objects as the bytes that {@link io.weft.mpi.Communicator#sendObject} would send. */
public final class Serialization {
    private Serialization() {}

    public static byte[] toBytes(Mpi mpi, @Nullable Object value) {
        return codec(mpi).encode(value);
    }

    public static @Nullable Object fromBytes(Mpi mpi, Buf serialized) {
        byte[] bytes = new byte[Math.toIntExact(serialized.byteSize())];
        Packing.pack(serialized, Buf.of(bytes));
        return codec(mpi).decode(bytes, 0, bytes.length);
    }

    private static ObjectCodec codec(Mpi mpi) {
        return new ObjectCodec(mpi.self().unwrap(Team.class).self());
    }
}
