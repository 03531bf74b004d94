package io.weft.internal.datatype;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Turns a record of primitives into its components' bytes, in their order and with no padding, and back. */
public final class RecordCodec {
    private static final Map<Class<?>, ValueLayout> LAYOUTS = Map.of(
            byte.class,
            ValueLayout.JAVA_BYTE,
            boolean.class,
            ValueLayout.JAVA_BOOLEAN,
            char.class,
            ValueLayout.JAVA_CHAR_UNALIGNED,
            short.class,
            ValueLayout.JAVA_SHORT_UNALIGNED,
            int.class,
            ValueLayout.JAVA_INT_UNALIGNED,
            long.class,
            ValueLayout.JAVA_LONG_UNALIGNED,
            float.class,
            ValueLayout.JAVA_FLOAT_UNALIGNED,
            double.class,
            ValueLayout.JAVA_DOUBLE_UNALIGNED);

    private static final MethodType READER = MethodType.methodType(Object.class, MemorySegment.class, long.class);
    private static final MethodType WRITER =
            MethodType.methodType(void.class, MemorySegment.class, long.class, Object.class);

    private static final ClassValue<RecordCodec> CODECS = new ClassValue<>() {
        @Override
        protected RecordCodec computeValue(Class<?> type) {
            try {
                return new RecordCodec(type);
            } catch (ReflectiveOperationException | InaccessibleObjectException e) {
                throw new WeftException(
                        ErrorClass.TYPE, "cannot reach into " + type.getName() + "; open its package to io.weft", e);
            }
        }
    };

    private final List<ValueLayout> fields = new ArrayList<>();
    private final MethodHandle reader;
    private final MethodHandle writer;
    private final int size;
    private final int nameDigest;

    private RecordCodec(Class<?> type) throws ReflectiveOperationException {
        RecordComponent[] components = type.getRecordComponents();
        if (components == null
                || components.length == 0
                || !Arrays.stream(components).map(RecordComponent::getType).allMatch(Class::isPrimitive)) {
            throw new WeftException(ErrorClass.TYPE, type.getName() + " is not a record of primitives");
        }
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        Constructor<?> canonical = type.getDeclaredConstructor(
                Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
        canonical.setAccessible(true);
        MethodHandle make = lookup.unreflectConstructor(canonical);
        MethodHandle store = MethodHandles.empty(WRITER);
        int[] twoForEach = new int[2 * components.length];
        int offset = 0;
        for (int i = 0; i < components.length; i++) {
            ValueLayout layout = requireNonNull(LAYOUTS.get(components[i].getType()));
            MemoryLayout placed = offset == 0
                    ? MemoryLayout.structLayout(layout)
                    : MemoryLayout.structLayout(MemoryLayout.paddingLayout(offset), layout);
            VarHandle field = placed.varHandle(MemoryLayout.PathElement.groupElement(offset == 0 ? 0 : 1));
            Method accessor = components[i].getAccessor();
            accessor.setAccessible(true);
            make = MethodHandles.collectArguments(make, 2 * i, field.toMethodHandle(VarHandle.AccessMode.GET));
            store = MethodHandles.foldArguments(
                    store,
                    MethodHandles.filterArguments(
                                    field.toMethodHandle(VarHandle.AccessMode.SET), 2, lookup.unreflect(accessor))
                            .asType(WRITER));
            twoForEach[2 * i + 1] = 1;
            offset += (int) layout.byteSize();
            fields.add(layout);
        }
        this.reader = MethodHandles.permuteArguments(make, READER.changeReturnType(type), twoForEach)
                .asType(READER);
        this.writer = store;
        this.size = offset;
        this.nameDigest = TypeSignature.digestOfNames(
                Arrays.stream(components).map(RecordComponent::getName).toList());
    }

    public static RecordCodec of(Class<?> type) {
        return CODECS.get(type);
    }

    public MemoryLayout layout() {
        return MemoryLayout.structLayout(fields.toArray(MemoryLayout[]::new));
    }

    int nameDigest() {
        return nameDigest;
    }

    int size() {
        return size;
    }

    /** What the record's own code throws comes out as a lost buffer does. */
    Object decode(MemorySegment memory, long at) {
        try {
            return (Object) reader.invokeExact(memory, at);
        } catch (Throwable e) {
            throw new IllegalStateException("a record's constructor threw " + e, e);
        }
    }

    void encode(Object value, MemorySegment memory, long at) {
        try {
            writer.invokeExact(memory, at, value);
        } catch (Throwable e) {
            throw new IllegalStateException("a record's accessor threw " + e, e);
        }
    }
}
