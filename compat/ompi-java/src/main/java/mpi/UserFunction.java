package mpi;

import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.mpi.Packing;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;

/** A reduction that the program defines. Override one of the two methods. A long buffer comes in pieces of whole items. */
public abstract class UserFunction {
    /** For subclasses. */
    public UserFunction() {}

    /** Sets each item of {@code inOutVec} to that of {@code inVec} combined with itself. Both are arrays of the base type. */
    public void call(Object inVec, Object inOutVec, int count, Datatype datatype) throws MPIException {
        throw new MPIException(
                MPI.ERR_OP, getClass().getName() + " overrides no call method for " + datatype.getName());
    }

    /** Combines buffers in native byte order. Unless it is overridden, it calls the other method. */
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) throws MPIException {
        callOnArrays(in, inOut, count, datatype);
    }

    /** The operands come with no gaps, and the program expects them as the datatype lays them out. */
    final void combine(MemorySegment left, MemorySegment right, int count, Datatype datatype) throws MPIException {
        io.weft.memory.Datatype layout = datatype.layout();
        int bytes = Math.toIntExact((count - 1) * layout.extent()
                + Math.max(layout.lowerBound() + layout.extent(), layout.trueLowerBound() + layout.trueExtent()));
        ByteBuffer in = MPI.slice(new byte[bytes], 0);
        ByteBuffer inOut = MPI.slice(new byte[bytes], 0);
        Buf result = Buf.of(inOut).as(layout, count);
        Packing.unpack(Buf.of(left), Buf.of(in).as(layout, count));
        Packing.unpack(Buf.of(right), result);
        if (datatype.base == ElementType.BOOLEAN) {
            callOnArrays(in, inOut, count, datatype);
        } else {
            call(in, inOut, count, datatype);
        }
        Packing.pack(result, Buf.of(right));
    }

    private void callOnArrays(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) throws MPIException {
        Object inOutVec = toArray(inOut, datatype.base);
        call(toArray(in, datatype.base), inOutVec, count, datatype);
        Packing.pack(Buffers.whole("call", inOutVec), Buffers.whole("call", inOut));
    }

    private static Object toArray(ByteBuffer buffer, ElementType base) {
        Object array = Array.newInstance(base.javaType(), buffer.capacity() / base.byteSize());
        Packing.unpack(Buffers.whole("call", buffer), Buffers.whole("call", array));
        return array;
    }
}
