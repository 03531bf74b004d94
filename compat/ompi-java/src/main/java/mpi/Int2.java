package mpi;

/** The layout of {@link MPI#INT2}. */
public final class Int2 extends Struct {
    private final int valueField = addInt();
    private final int indexField = addInt();

    Int2() {}

    @Override
    protected Int2.Data newData() {
        return new Data();
    }

    /** One pair. */
    public final class Data extends Struct.Data {
        /** Makes a view of no buffer yet. */
        public Data() {}

        /** Returns the value. */
        public int getValue() {
            return getInt(valueField);
        }

        /** Returns the location. */
        public int getIndex() {
            return getInt(indexField);
        }

        /** Sets the value. */
        public void putValue(int value) {
            putInt(valueField, value);
        }

        /** Sets the location. */
        public void putIndex(int index) {
            putInt(indexField, index);
        }
    }
}
