package mpi;

import static java.util.Objects.requireNonNull;

import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The buffer of a call: some items of a datatype, from an offset of an array on. */
record Region(@Nullable Object buffer, int offset, int count, Datatype type) {
    static final Region NOTHING = new Region(null, 0, 0, MPI.BYTE);

    /** Makes a new array that holds the items. */
    static Region blank(Class<?> component, int count, Datatype type) {
        int offset = Math.toIntExact(Math.max(0, -type.layout().trueLowerBound() / type.bytes(1)));
        long end = (type.layout().trueLowerBound() + type.layout().trueExtent()) / type.bytes(1)
                + (count - 1L) * type.Extent();
        return new Region(
                Array.newInstance(component, Math.toIntExact(offset + Math.max(0, end))), offset, count, type);
    }

    boolean holdsObjects() {
        return type.base == Base.OBJECT;
    }

    /** Returns other items of the same array, from a displacement in items on. */
    Region part(long displacement, long items) {
        return new Region(buffer, Math.toIntExact(offset + displacement * type.Extent()), Math.toIntExact(items), type);
    }

    Buf memory() {
        if (count == 0 || type.layout().byteSize() == 0) {
            return Buf.EMPTY.as(type.layout(), count);
        }
        Buf whole = buffer instanceof mpjbuf.Buffer packed
                ? packed.contents().as(ElementType.BYTE)
                : buffer instanceof ByteBuffer bytes
                        ? Buf.of(bytes.duplicate().clear().order(bytes.order())).as(type.base.element)
                        : Buf.ofArray(buffer);
        if (whole.elementType() != type.base.element) {
            throw new MPIException("an array of " + whole.elementType() + "s is no buffer for a datatype of "
                    + type.base.element + "s");
        }
        return type.layout().combiner() == io.weft.memory.Datatype.Combiner.NAMED
                ? whole.slice(offset, count)
                : whole.as(type.layout(), count, type.bytes(offset));
    }

    /** Returns the objects in the order in which they travel. */
    Object[] objects() {
        Object[] objects = new Object[capacity()];
        forEachRun(
                objects.length,
                (array, index, position, length) -> System.arraycopy(array, index, objects, position, length));
        return objects;
    }

    Region store(Object[] objects) {
        if (objects.length > capacity()) {
            throw new MPIException("a message of " + objects.length + " objects for a receive of " + capacity());
        }
        try {
            forEachRun(
                    objects.length,
                    (array, index, position, length) -> System.arraycopy(objects, position, array, index, length));
        } catch (ArrayStoreException e) {
            throw new MPIException("the objects that came do not fit in a "
                    + requireNonNull(buffer).getClass().getTypeName());
        }
        return this;
    }

    private int capacity() {
        if (count < 0) {
            throw new MPIException("a count of " + count + " items");
        }
        return Math.multiplyExact(count, type.Size());
    }

    private interface Run {
        void copy(Object[] array, int index, int position, int length);
    }

    private void forEachRun(int objects, Run run) {
        if (objects == 0) {
            return;
        }
        if (!(buffer instanceof Object[] array)) {
            throw new MPIException("MPI.OBJECT takes an array of objects, not "
                    + (buffer == null ? "null" : "a " + buffer.getClass().getTypeName()));
        }
        int[] position = {0};
        type.layout().forEachRun(0, objects, (start, length) -> {
            if (offset + start < 0 || offset + start + length > array.length) {
                throw new MPIException(length + " objects from offset " + (offset + start)
                        + " do not lie in an array that holds " + array.length);
            }
            run.copy(array, (int) (offset + start), position[0], (int) length);
            position[0] += (int) length;
        });
    }
}
