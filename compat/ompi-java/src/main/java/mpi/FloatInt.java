package mpi;

/** The layout of {@link MPI#FLOAT_INT}. */
public final class FloatInt extends Struct {
    private final int valueField = addFloat();
    private final int indexField = addInt();

    FloatInt() {}

    @Override
    protected FloatInt.Data newData() {
        return new Data();
    }

    /** One pair. */
    public final class Data extends Struct.Data {
        /** Makes a view of no buffer yet. */
        public Data() {}

        /** Returns the value. */
        public float getValue() {
            return getFloat(valueField);
        }

        /** Returns the location. */
        public int getIndex() {
            return getInt(indexField);
        }

        /** Sets the value. */
        public void putValue(float value) {
            putFloat(valueField, value);
        }

        /** Sets the location. */
        public void putIndex(int index) {
            putInt(indexField, index);
        }
    }
}
