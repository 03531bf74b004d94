package mpi;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;

/** One number in a buffer of {@link MPI#DOUBLE_COMPLEX}. */
public final class DoubleComplex {
    private final DoubleBuffer parts;

    private DoubleComplex(DoubleBuffer buffer, int index) {
        this.parts = MPI.slice(buffer, 2 * index);
    }

    /** Views the first number. */
    public static DoubleComplex get(DoubleBuffer buffer) {
        return get(buffer, 0);
    }

    /** Views the number at an index. */
    public static DoubleComplex get(DoubleBuffer buffer, int index) {
        return new DoubleComplex(buffer, index);
    }

    /** Views the first number. */
    public static DoubleComplex get(double[] array) {
        return get(array, 0);
    }

    /** Views the number at an index. */
    public static DoubleComplex get(double[] array, int index) {
        return new DoubleComplex(DoubleBuffer.wrap(array), index);
    }

    /** Views the first number. */
    public static DoubleComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    /** Views the number at an index. */
    public static DoubleComplex get(ByteBuffer buffer, int index) {
        return new DoubleComplex(buffer.asDoubleBuffer(), index);
    }

    /** Returns the real part. */
    public double getReal() {
        return parts.get(0);
    }

    /** Sets the real part. */
    public void putReal(double value) {
        parts.put(0, value);
    }

    /** Returns the imaginary part. */
    public double getImag() {
        return parts.get(1);
    }

    /** Sets the imaginary part. */
    public void putImag(double value) {
        parts.put(1, value);
    }

    /** Returns the buffer from this number on. */
    public DoubleBuffer getBuffer() {
        return parts;
    }
}
