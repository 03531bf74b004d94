package mpi;

import io.weft.memory.ElementType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a record in a byte buffer. A subclass adds its fields in order, which lie unpadded and in the buffer's byte
 * order, and reads them through a subclass of {@link Data}. Each {@code add} returns the field's offset.
 */
@SuppressWarnings("TypeParameterUnusedInFormals") // Programs rely on the inferred type.
public abstract class Struct {
    private final List<Field> fields = new ArrayList<>();
    private int end;
    private @Nullable Datatype datatype;

    private record Field(int offset, int length, io.weft.memory.Datatype type) {}

    /** For subclasses. */
    public Struct() {}

    /** Returns the bytes from one record to the next. After this, no field can be added. */
    public final int getExtent() throws MPIException {
        return getType().getExtent();
    }

    /** Returns the datatype of one record. After this, no field can be added. */
    public final Datatype getType() throws MPIException {
        if (datatype == null) {
            datatype = new Datatype(
                    "",
                    io.weft.memory.Datatype.struct(
                            fields.stream().mapToLong(Field::length).toArray(),
                            fields.stream().mapToLong(Field::offset).toArray(),
                            fields.stream().map(Field::type).toArray(io.weft.memory.Datatype[]::new)),
                    ElementType.BYTE);
        }
        return datatype;
    }

    /** Returns a new object of the subclass of {@link Data}. */
    protected abstract Data newData();

    /** Views the first record of a buffer. */
    public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
        return getData(buffer, 0);
    }

    /** Views the record at an index. */
    public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
        return view(buffer, index * getExtent());
    }

    /** Views the first record of an array, in native byte order. */
    public final <T extends Data> T getData(byte[] array) throws MPIException {
        return getData(array, 0);
    }

    /** Views the record at an index of an array, in native byte order. */
    public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
        return getData(MPI.slice(array, 0), index);
    }

    /** Leaves a gap, so that the next field lies at an offset. */
    public final Struct setOffset(int offset) {
        requireUnused();
        if (offset < end) {
            throw new IllegalArgumentException(
                    "offset " + offset + " lies within the fields so far, which end at " + end);
        }
        end = offset;
        return this;
    }

    /** Adds one byte. */
    public final int addByte() {
        return addByte(1);
    }

    /** Adds an array of bytes. */
    public final int addByte(int length) {
        return add(io.weft.memory.Datatype.BYTE, length);
    }

    /** Adds one char. */
    public final int addChar() {
        return addChar(1);
    }

    /** Adds an array of chars. */
    public final int addChar(int length) {
        return add(io.weft.memory.Datatype.CHAR, length);
    }

    /** Adds one short. */
    public final int addShort() {
        return addShort(1);
    }

    /** Adds an array of shorts. */
    public final int addShort(int length) {
        return add(io.weft.memory.Datatype.SHORT, length);
    }

    /** Adds one int. */
    public final int addInt() {
        return addInt(1);
    }

    /** Adds an array of ints. */
    public final int addInt(int length) {
        return add(io.weft.memory.Datatype.INT, length);
    }

    /** Adds one long. */
    public final int addLong() {
        return addLong(1);
    }

    /** Adds an array of longs. */
    public final int addLong(int length) {
        return add(io.weft.memory.Datatype.LONG, length);
    }

    /** Adds one float. */
    public final int addFloat() {
        return addFloat(1);
    }

    /** Adds an array of floats. */
    public final int addFloat(int length) {
        return add(io.weft.memory.Datatype.FLOAT, length);
    }

    /** Adds one double. */
    public final int addDouble() {
        return addDouble(1);
    }

    /** Adds an array of doubles. */
    public final int addDouble(int length) {
        return add(io.weft.memory.Datatype.DOUBLE, length);
    }

    /** Adds one record. */
    public final int addStruct(Struct struct) throws MPIException {
        return addStruct(struct, 1);
    }

    /** Adds an array of records. */
    public final int addStruct(Struct struct, int length) throws MPIException {
        return addData(struct.getType(), length);
    }

    /** Adds one item of a datatype. */
    public final int addData(Datatype type) throws MPIException {
        return addData(type, 1);
    }

    /** Adds an array of items of a datatype. */
    public final int addData(Datatype type, int length) throws MPIException {
        return add(type.layout(), length);
    }

    private int add(io.weft.memory.Datatype type, int length) {
        requireUnused();
        fields.add(new Field(end, length, type));
        end = Math.toIntExact(end + type.extent() * length);
        return fields.getLast().offset;
    }

    private void requireUnused() {
        if (datatype != null) {
            throw new IllegalStateException("a Struct cannot change once it has been used");
        }
    }

    @SuppressWarnings("unchecked")
    private <T extends Data> T view(ByteBuffer buffer, int offset) {
        Data data = newData();
        data.buffer = buffer;
        data.start = offset;
        return (T) data;
    }

    /** A view of one record. A field is named by its offset, and an index counts within a field that is an array. */
    @SuppressWarnings("ClassCanBeStatic") // Programs' subclasses are inner classes.
    public abstract class Data {
        private ByteBuffer buffer = ByteBuffer.allocate(0);
        private int start;

        /** For subclasses. */
        public Data() {}

        /** Returns the buffer from this record on. */
        public final ByteBuffer getBuffer() {
            return MPI.slice(buffer, start);
        }

        /** Reads a field. */
        protected final byte getByte(int field) {
            return getByte(field, 0);
        }

        /** Reads an element. */
        protected final byte getByte(int field, int index) {
            return buffer.get(start + field + index);
        }

        /** Writes a field. */
        protected final void putByte(int field, byte value) {
            putByte(field, 0, value);
        }

        /** Writes an element. */
        protected final void putByte(int field, int index, byte value) {
            buffer.put(start + field + index, value);
        }

        /** Reads a field. */
        protected final char getChar(int field) {
            return getChar(field, 0);
        }

        /** Reads an element. */
        protected final char getChar(int field, int index) {
            return buffer.getChar(start + field + index * Character.BYTES);
        }

        /** Writes a field. */
        protected final void putChar(int field, char value) {
            putChar(field, 0, value);
        }

        /** Writes an element. */
        protected final void putChar(int field, int index, char value) {
            buffer.putChar(start + field + index * Character.BYTES, value);
        }

        /** Reads a field. */
        protected final short getShort(int field) {
            return getShort(field, 0);
        }

        /** Reads an element. */
        protected final short getShort(int field, int index) {
            return buffer.getShort(start + field + index * Short.BYTES);
        }

        /** Writes a field. */
        protected final void putShort(int field, short value) {
            putShort(field, 0, value);
        }

        /** Writes an element. */
        protected final void putShort(int field, int index, short value) {
            buffer.putShort(start + field + index * Short.BYTES, value);
        }

        /** Reads a field. */
        protected final int getInt(int field) {
            return getInt(field, 0);
        }

        /** Reads an element. */
        protected final int getInt(int field, int index) {
            return buffer.getInt(start + field + index * Integer.BYTES);
        }

        /** Writes a field. */
        protected final void putInt(int field, int value) {
            putInt(field, 0, value);
        }

        /** Writes an element. */
        protected final void putInt(int field, int index, int value) {
            buffer.putInt(start + field + index * Integer.BYTES, value);
        }

        /** Reads a field. */
        protected final long getLong(int field) {
            return getLong(field, 0);
        }

        /** Reads an element. */
        protected final long getLong(int field, int index) {
            return buffer.getLong(start + field + index * Long.BYTES);
        }

        /** Writes a field. */
        protected final void putLong(int field, long value) {
            putLong(field, 0, value);
        }

        /** Writes an element. */
        protected final void putLong(int field, int index, long value) {
            buffer.putLong(start + field + index * Long.BYTES, value);
        }

        /** Reads a field. */
        protected final float getFloat(int field) {
            return getFloat(field, 0);
        }

        /** Reads an element. */
        protected final float getFloat(int field, int index) {
            return buffer.getFloat(start + field + index * Float.BYTES);
        }

        /** Writes a field. */
        protected final void putFloat(int field, float value) {
            putFloat(field, 0, value);
        }

        /** Writes an element. */
        protected final void putFloat(int field, int index, float value) {
            buffer.putFloat(start + field + index * Float.BYTES, value);
        }

        /** Reads a field. */
        protected final double getDouble(int field) {
            return getDouble(field, 0);
        }

        /** Reads an element. */
        protected final double getDouble(int field, int index) {
            return buffer.getDouble(start + field + index * Double.BYTES);
        }

        /** Writes a field. */
        protected final void putDouble(int field, double value) {
            putDouble(field, 0, value);
        }

        /** Writes an element. */
        protected final void putDouble(int field, int index, double value) {
            buffer.putDouble(start + field + index * Double.BYTES, value);
        }

        /** Views a field that is a record. */
        protected final <S extends Struct, D extends Struct.Data> D getData(S struct, int field) {
            return getData(struct, field, 0);
        }

        /** Views an element that is a record. */
        protected final <S extends Struct, D extends Struct.Data> D getData(S struct, int field, int index) {
            return ((Struct) struct).view(buffer, start + field + index * Session.unchecked(struct::getExtent));
        }

        /** Returns the buffer from a field on. */
        protected final ByteBuffer getBuffer(Datatype type, int field) {
            return MPI.slice(buffer, start + field);
        }

        /** Returns the buffer from an element on. */
        protected final ByteBuffer getBuffer(Datatype type, int field, int index) throws MPIException {
            return MPI.slice(
                    buffer,
                    Math.toIntExact(start + field + index * type.layout().extent()));
        }
    }
}
