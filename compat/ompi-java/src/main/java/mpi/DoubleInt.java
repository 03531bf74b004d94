package mpi;

/** The layout of {@link MPI#DOUBLE_INT}. */
public final class DoubleInt extends Struct {
    private final int valueField = addDouble();
    private final int indexField = addInt();

    DoubleInt() {}

    @Override
    protected DoubleInt.Data newData() {
        return new Data();
    }

    /** One pair. */
    public final class Data extends Struct.Data {
        /** Makes a view of no buffer yet. */
        public Data() {}

        /** Returns the value. */
        public double getValue() {
            return getDouble(valueField);
        }

        /** Returns the location. */
        public int getIndex() {
            return getInt(indexField);
        }

        /** Sets the value. */
        public void putValue(double value) {
            putDouble(valueField, value);
        }

        /** Sets the location. */
        public void putIndex(int index) {
            putInt(indexField, index);
        }
    }
}
