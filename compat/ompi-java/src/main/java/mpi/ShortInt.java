package mpi;

/** The layout of {@link MPI#SHORT_INT}. */
public final class ShortInt extends Struct {
    private final int valueField = addShort();
    private final int indexField = setOffset(Integer.BYTES).addInt();

    ShortInt() {}

    @Override
    protected ShortInt.Data newData() {
        return new Data();
    }

    /** One pair. */
    public final class Data extends Struct.Data {
        /** Makes a view of no buffer yet. */
        public Data() {}

        /** Returns the value. */
        public short getValue() {
            return getShort(valueField);
        }

        /** Returns the location. */
        public int getIndex() {
            return getInt(indexField);
        }

        /** Sets the value. */
        public void putValue(short value) {
            putShort(valueField, value);
        }

        /** Sets the location. */
        public void putIndex(int index) {
            putInt(indexField, index);
        }
    }
}
