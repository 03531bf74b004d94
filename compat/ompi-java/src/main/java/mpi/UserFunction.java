package mpi;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A reduction that the program defines. Override one of the two methods. A long buffer comes in pieces. */
public abstract class UserFunction {
    /** For subclasses. */
    public UserFunction() {}

    /** Sets {@code inOutVec[i]} to {@code inVec[i]} combined with {@code inOutVec[i]}. Both are primitive arrays. */
    public void call(Object inVec, Object inOutVec, int count, Datatype datatype) throws MPIException {
        throw new MPIException(
                MPI.ERR_OP, getClass().getName() + " overrides no call method for " + datatype.getName());
    }

    /** The same on buffers in native byte order. Unless overridden, it calls the method for arrays. */
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) throws MPIException {
        Class<?> element = Datatype.elementOf(datatype).javaType();
        Object inVec = Array.newInstance(element, count);
        Object inOutVec = Array.newInstance(element, count);
        copy(in, inVec, count, true);
        copy(inOut, inOutVec, count, true);
        call(inVec, inOutVec, count, datatype);
        copy(inOut, inOutVec, count, false);
    }

    /** Combines the first elements of two arrays, through whichever method the program has overridden. */
    final void combine(Object left, Object right, int count, Datatype datatype) throws MPIException {
        if (right instanceof boolean[] flags) {
            boolean[] result = Arrays.copyOf(flags, count);
            call(Arrays.copyOf((boolean[]) left, count), result, count, datatype);
            System.arraycopy(result, 0, flags, 0, count);
            return;
        }
        int bytes = count * Datatype.elementOf(datatype).size();
        ByteBuffer in = ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
        ByteBuffer inOut = ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
        copy(in, left, count, false);
        copy(inOut, right, count, false);
        call(in, inOut, count, datatype);
        copy(inOut, right, count, true);
    }

    private static void copy(ByteBuffer buffer, Object array, int count, boolean toArray) {
        MemorySegment memory = MemorySegment.ofBuffer(buffer.duplicate().clear());
        ValueLayout layout = switch (array) {
            case char[] _ -> ValueLayout.JAVA_CHAR_UNALIGNED;
            case short[] _ -> ValueLayout.JAVA_SHORT_UNALIGNED;
            case int[] _ -> ValueLayout.JAVA_INT_UNALIGNED;
            case long[] _ -> ValueLayout.JAVA_LONG_UNALIGNED;
            case float[] _ -> ValueLayout.JAVA_FLOAT_UNALIGNED;
            case double[] _ -> ValueLayout.JAVA_DOUBLE_UNALIGNED;
            default -> ValueLayout.JAVA_BYTE;
        };
        if (toArray) {
            MemorySegment.copy(memory, layout, 0, array, 0, count);
        } else {
            MemorySegment.copy(array, 0, memory, layout, 0, count);
        }
    }
}
