package mpi;

/** The layout of {@link MPI#LONG_INT}. */
public final class LongInt extends Struct {
    private final int valueField = addLong();
    private final int indexField = addInt();

    LongInt() {}

    @Override
    protected LongInt.Data newData() {
        return new Data();
    }

    /** One pair. */
    public final class Data extends Struct.Data {
        /** Makes a view of no buffer yet. */
        public Data() {}

        /** Returns the value. */
        public long getValue() {
            return getLong(valueField);
        }

        /** Returns the location. */
        public int getIndex() {
            return getInt(indexField);
        }

        /** Sets the value. */
        public void putValue(long value) {
            putLong(valueField, value);
        }

        /** Sets the location. */
        public void putIndex(int index) {
            putInt(indexField, index);
        }
    }
}
