package mpi;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.ElementType;
import io.weft.mpi.Attributes;
import java.util.Arrays;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The type of a buffer's items: one of the constants of {@link MPI}, or one made of those. What the getters return counts
 * base elements, which are bytes for structs and pairs.
 */
public final class Datatype implements Freeable, Cloneable {
    private static final Keyvals KEYVALS = new Keyvals();

    final ElementType base;
    /** The same if an item is one such element, and otherwise null. */
    final @Nullable ElementType plain;

    private final boolean predefined;
    private io.weft.memory.@Nullable Datatype layout;
    private String name;
    private Attributes attributes = new Attributes();

    Datatype(String name, io.weft.memory.@Nullable Datatype layout, ElementType base) {
        this.name = name;
        this.layout = layout;
        this.base = base;
        this.predefined = !name.isEmpty();
        this.plain = predefined && io.weft.memory.Datatype.of(base).equals(layout) ? base : null;
    }

    Datatype(String name, ElementType base) {
        this(name, io.weft.memory.Datatype.of(base), base);
    }

    /** Returns where an item is taken to begin. */
    public int getLb() throws MPIException {
        return measure(io.weft.memory.Datatype::lowerBound);
    }

    /** Returns the distance from one item to the next. */
    public int getExtent() throws MPIException {
        return measure(io.weft.memory.Datatype::extent);
    }

    /** Returns where the lowest element lies. */
    public int getTrueLb() throws MPIException {
        return measure(io.weft.memory.Datatype::trueLowerBound);
    }

    /** Returns the distance that the elements cover. */
    public int getTrueExtent() throws MPIException {
        return measure(io.weft.memory.Datatype::trueExtent);
    }

    /** Returns the size of one item's elements. */
    public int getSize() throws MPIException {
        return measure(io.weft.memory.Datatype::byteSize);
    }

    /** Checks that it is not null. A datatype can be used as soon as it is made. */
    public void commit() throws MPIException {
        var _ = layout();
    }

    @Override
    public void free() throws MPIException {
        commit();
        if (predefined) {
            throw new MPIException(MPI.ERR_TYPE, "a predefined datatype cannot be freed");
        }
        layout = null;
    }

    /** Tells whether it is {@link MPI#DATATYPE_NULL} or has been freed. */
    public boolean isNull() {
        return layout == null;
    }

    /** Makes a copy, with the attributes. */
    public Datatype dup() throws MPIException {
        Datatype copy = new Datatype("", layout(), base);
        copy.name = "Dup " + name;
        copy.attributes = attributes.copy();
        return copy;
    }

    /** Does {@link #dup}, with an unchecked exception. */
    @Override
    public Datatype clone() {
        return Session.unchecked(this::dup);
    }

    /** Makes a type of items that follow each other. */
    public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
        return derive(oldType, old -> old.contiguous(count));
    }

    /** Makes a type of equal blocks, whose stride counts items. */
    public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return derive(oldType, old -> old.vector(count, blockLength, stride));
    }

    /** Makes a type of equal blocks, whose stride counts bytes. */
    public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return derive(oldType, old -> old.vectorInBytes(count, blockLength, stride));
    }

    /** Makes a type of blocks whose displacements count items. */
    public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return derive(oldType, old -> old.indexed(longs(blockLengths), longs(displacements)));
    }

    /** Makes a type of blocks whose displacements count bytes. */
    public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return derive(oldType, old -> old.indexedInBytes(longs(blockLengths), longs(displacements)));
    }

    /** Makes a type with other bounds, which count bytes. */
    public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
        return derive(oldType, old -> old.resized(lb, extent));
    }

    /** Makes a type of blocks of several types, whose displacements count bytes. */
    public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) throws MPIException {
        return derive(
                MPI.BYTE,
                _ -> io.weft.memory.Datatype.struct(
                        longs(blockLengths),
                        longs(displacements),
                        Arrays.stream(types).map(Datatype::layoutOf).toArray(io.weft.memory.Datatype[]::new)));
    }

    /** Names it. */
    public void setName(String name) throws MPIException {
        this.name = requireNonNull(name);
    }

    /** Returns its name, or the empty string. */
    public String getName() throws MPIException {
        return name;
    }

    /** Makes an attribute key. */
    public static int createKeyval() throws MPIException {
        return KEYVALS.create();
    }

    /** Frees an attribute key. */
    public static void freeKeyval(int keyval) throws MPIException {
        KEYVALS.free(keyval);
    }

    /** Keeps a value under a key. */
    public void setAttr(int keyval, @Nullable Object value) throws MPIException {
        KEYVALS.set(attributes, keyval, value);
    }

    /** Returns the value of a key, or null. */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        return KEYVALS.get(attributes, keyval);
    }

    /** Removes the value of a key. */
    public void deleteAttr(int keyval) throws MPIException {
        KEYVALS.delete(attributes, keyval);
    }

    io.weft.memory.Datatype layout() throws MPIException {
        try {
            return layoutOf(this);
        } catch (WeftException e) {
            throw new MPIException(e);
        }
    }

    static io.weft.memory.Datatype layoutOf(@Nullable Datatype type) {
        if (type == null || type.layout == null) {
            throw Session.error(ErrorClass.TYPE, "the datatype is null or has been freed");
        }
        return type.layout;
    }

    private int measure(ToLongFunction<io.weft.memory.Datatype> bytes) throws MPIException {
        return MPI.toInt(bytes.applyAsLong(layout()) / base.byteSize());
    }

    private static Datatype derive(Datatype old, UnaryOperator<io.weft.memory.Datatype> maker) throws MPIException {
        return Session.get(() -> new Datatype("", maker.apply(layoutOf(old)), old.base));
    }

    private static long[] longs(int[] values) {
        return Arrays.stream(values).asLongStream().toArray();
    }
}
