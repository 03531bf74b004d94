package io.weft.internal.datatype;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodType.methodType;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lays a record's components out in their order with no padding, and composes the method handles that read and write them.
 *
 * <pre>
 *  record = its components; all zeros if it is null
 *  enum   = ordinal + 1:16 | hash of the constant's name:16; all zeros if it is null
 * </pre>
 *
 * The two halves of an enum have different types, so no arithmetic reduction takes a record that has one.
 */
final class RecordLayout {
    private static final Map<Class<?>, ValueLayout> PRIMITIVES = Map.of(
            byte.class, ValueLayout.JAVA_BYTE,
            boolean.class, ValueLayout.JAVA_BOOLEAN,
            char.class, ValueLayout.JAVA_CHAR_UNALIGNED,
            short.class, ValueLayout.JAVA_SHORT_UNALIGNED,
            int.class, ValueLayout.JAVA_INT_UNALIGNED,
            long.class, ValueLayout.JAVA_LONG_UNALIGNED,
            float.class, ValueLayout.JAVA_FLOAT_UNALIGNED,
            double.class, ValueLayout.JAVA_DOUBLE_UNALIGNED);

    private static final VarHandle SHORTS = viewOf(short.class);

    final List<ValueLayout> fields = new ArrayList<>();

    /** The paths of the primitives and enums, such as {@code position.x}. */
    final List<String> names = new ArrayList<>();

    final Access access;
    int size;

    private final MethodHandles.Lookup lookup = MethodHandles.lookup();
    private final Set<Class<?>> enclosing = new HashSet<>();
    private final Class<?> outermost;

    /** Both handles take a byte array and the offset of the outermost record in it. The writer then takes the value. */
    record Access(MethodHandle reader, MethodHandle writer) {}

    RecordLayout(Class<?> type) throws ReflectiveOperationException {
        this.outermost = type;
        this.access = addRecord(type, "");
    }

    private Access add(Class<?> type, String path) throws ReflectiveOperationException {
        if (type.isRecord()) {
            return addRecord(type, path + ".");
        }
        names.add(path);
        if (type.isEnum()) {
            return addEnum(type);
        }
        ValueLayout primitive = PRIMITIVES.get(type);
        if (primitive == null) {
            throw unfit("its component " + path + " is a " + type.getTypeName());
        }
        return addField(primitive);
    }

    private Access addField(ValueLayout layout) throws ReflectiveOperationException {
        MethodHandle plusOffset = insertArguments(
                lookup.findStatic(Integer.class, "sum", methodType(int.class, int.class, int.class)), 0, size);
        fields.add(layout);
        size += (int) layout.byteSize();
        Class<?> type = layout.carrier();
        VarHandle view = layout.byteSize() == 1 ? MethodHandles.arrayElementVarHandle(byte[].class) : viewOf(type);
        MethodHandle get =
                type == boolean.class ? helper("readBoolean") : view.toMethodHandle(VarHandle.AccessMode.GET);
        MethodHandle set =
                type == boolean.class ? helper("writeBoolean") : view.toMethodHandle(VarHandle.AccessMode.SET);
        return new Access(filterArguments(get, 1, plusOffset), filterArguments(set, 1, plusOffset));
    }

    private static VarHandle viewOf(Class<?> primitive) {
        return MethodHandles.byteArrayViewVarHandle(primitive.arrayType(), ByteOrder.nativeOrder());
    }

    private Access addEnum(Class<?> type) throws ReflectiveOperationException {
        int offset = size;
        fields.addAll(List.of(ValueLayout.JAVA_SHORT_UNALIGNED, ValueLayout.JAVA_CHAR_UNALIGNED));
        size += Short.BYTES + Character.BYTES;
        return new Access(
                insertArguments(helper("readEnum"), 0, type, type.getEnumConstants(), offset)
                        .asType(methodType(type, byte[].class, int.class)),
                insertArguments(helper("writeEnum"), 0, offset)
                        .asType(methodType(void.class, byte[].class, int.class, type)));
    }

    private Access addRecord(Class<?> type, String prefix) throws ReflectiveOperationException {
        RecordComponent[] components = type.getRecordComponents();
        if (components == null || components.length == 0) {
            throw unfit(type.getSimpleName() + " has no components");
        }
        if (!enclosing.add(type)) {
            throw unfit(type.getSimpleName() + " contains itself");
        }
        int start = size;
        MethodHandle[] readers = new MethodHandle[components.length];
        MethodHandle writer = MethodHandles.empty(methodType(void.class, byte[].class, int.class, type));
        for (int i = 0; i < components.length; i++) {
            Access component = add(components[i].getType(), prefix + components[i].getName());
            Method accessor = components[i].getAccessor();
            accessor.setAccessible(true);
            readers[i] = component.reader;
            writer = foldArguments(writer, filterArguments(component.writer, 2, lookup.unreflect(accessor)));
        }
        enclosing.remove(type);
        MethodHandle isNull = lookup.findStatic(Objects.class, "isNull", methodType(boolean.class, Object.class))
                .asType(methodType(boolean.class, type));
        return new Access(
                constructing(type, readers),
                MethodHandles.guardWithTest(
                        dropArguments(isNull, 0, byte[].class, int.class),
                        dropArguments(insertArguments(helper("writeZeros"), 0, start, size - start), 2, type),
                        writer));
    }

    private MethodHandle constructing(Class<?> type, MethodHandle[] readers) throws ReflectiveOperationException {
        Constructor<?> canonical = type.getDeclaredConstructor(
                Arrays.stream(readers).map(reader -> reader.type().returnType()).toArray(Class<?>[]::new));
        canonical.setAccessible(true);
        MethodHandle make =
                dropArguments(lookup.unreflectConstructor(canonical), readers.length, byte[].class, int.class);
        for (int i = readers.length - 1; i >= 0; i--) {
            make = foldArguments(make, i, readers[i]);
        }
        return make;
    }

    private MethodHandle helper(String name) throws IllegalAccessException {
        return lookup.unreflect(Arrays.stream(RecordLayout.class.getDeclaredMethods())
                .filter(method -> method.getName().equals(name))
                .findAny()
                .orElseThrow());
    }

    static void writeZeros(int offset, int bytes, byte[] memory, int at) {
        Arrays.fill(memory, at + offset, at + offset + bytes, (byte) 0);
    }

    static void writeBoolean(byte[] memory, int at, boolean value) {
        memory[at] = (byte) (value ? 1 : 0);
    }

    static boolean readBoolean(byte[] memory, int at) {
        return memory[at] != 0;
    }

    @SuppressWarnings("EnumOrdinal")
    static void writeEnum(int offset, byte[] memory, int at, @Nullable Enum<?> value) {
        SHORTS.set(memory, at + offset, (short) (value == null ? 0 : value.ordinal() + 1));
        SHORTS.set(memory, at + offset + Short.BYTES, (short) (value == null ? 0 : hashOf(value)));
    }

    static @Nullable Enum<?> readEnum(Class<?> type, Enum<?>[] constants, int offset, byte[] memory, int at) {
        int ordinal = (short) SHORTS.get(memory, at + offset) - 1;
        char hash = (char) (short) SHORTS.get(memory, at + offset + Short.BYTES);
        if (ordinal == -1 && hash == 0) {
            return null;
        }
        if (ordinal < 0 || ordinal >= constants.length || hashOf(constants[ordinal]) != hash) {
            throw new IllegalArgumentException(
                    "the constant that was sent is not number " + ordinal + " of " + type.getName());
        }
        return constants[ordinal];
    }

    private static char hashOf(Enum<?> constant) {
        return (char) constant.name().hashCode();
    }

    private WeftException unfit(String cause) {
        return new WeftException(
                ErrorClass.TYPE,
                outermost.getName() + " is not a record of primitives, enums and such records: " + cause);
    }
}
