package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/** One number in a buffer of {@link MPI#FLOAT_COMPLEX}. */
public final class FloatComplex {
    private final FloatBuffer parts;

    private FloatComplex(FloatBuffer buffer, int index) {
        this.parts = MPI.slice(buffer, 2 * index);
    }

    /** Views the first number. */
    public static FloatComplex get(FloatBuffer buffer) {
        return get(buffer, 0);
    }

    /** Views the number at an index. */
    public static FloatComplex get(FloatBuffer buffer, int index) {
        return new FloatComplex(buffer, index);
    }

    /** Views the first number. */
    public static FloatComplex get(float[] array) {
        return get(array, 0);
    }

    /** Views the number at an index. */
    public static FloatComplex get(float[] array, int index) {
        return new FloatComplex(FloatBuffer.wrap(array), index);
    }

    /** Views the first number. */
    public static FloatComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    /** Views the number at an index. */
    public static FloatComplex get(ByteBuffer buffer, int index) {
        return new FloatComplex(buffer.asFloatBuffer(), index);
    }

    /** Returns the real part. */
    public float getReal() {
        return parts.get(0);
    }

    /** Sets the real part. */
    public void putReal(float value) {
        parts.put(0, value);
    }

    /** Returns the imaginary part. */
    public float getImag() {
        return parts.get(1);
    }

    /** Sets the imaginary part. */
    public void putImag(float value) {
        parts.put(1, value);
    }

    /** Returns the buffer from this number on. */
    public FloatBuffer getBuffer() {
        return parts;
    }
}
