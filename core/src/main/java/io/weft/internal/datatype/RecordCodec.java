package io.weft.internal.datatype;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemoryLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InaccessibleObjectException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns records of one class into the bytes of their {@link RecordLayout}, and back. */
public final class RecordCodec {
    private static final MethodType READER = MethodType.methodType(Object.class, byte[].class, int.class);
    private static final MethodType WRITER = MethodType.methodType(void.class, byte[].class, int.class, Object.class);

    private final RecordLayout layout;
    private final Loops loops;

    /** What each copy of {@link RecordLoops} implements. */
    interface Loops {
        void encode(@Nullable Object[] array, int first, int count, byte[] memory) throws Throwable;

        void decode(byte[] memory, @Nullable Object[] array, int first, int count) throws Throwable;
    }

    public RecordCodec(Class<?> type) {
        try {
            this.layout = new RecordLayout(type);
        } catch (ReflectiveOperationException | InaccessibleObjectException e) {
            throw new WeftException(
                    ErrorClass.TYPE,
                    "cannot reach into " + type.getName() + "; open its package, and those of its records, to io.weft",
                    e);
        }
        this.loops = loopsFor(layout);
    }

    private static Loops loopsFor(RecordLayout layout) {
        List<Object> constants = List.of(
                layout.access.reader().asType(READER), layout.access.writer().asType(WRITER), layout.size);
        try (InputStream template = RecordLoops.class.getResourceAsStream("RecordLoops.class")) {
            return (Loops) MethodHandles.lookup()
                    .defineHiddenClassWithClassData(requireNonNull(template).readAllBytes(), constants, true)
                    .lookupClass()
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("cannot load RecordLoops from Weft's jar", e);
        }
    }

    public MemoryLayout layout() {
        return MemoryLayout.structLayout(layout.fields.toArray(MemoryLayout[]::new));
    }

    int nameDigest() {
        return TypeSignature.digestOfNames(layout.names);
    }

    int size() {
        return layout.size;
    }

    /** What the record's own code throws comes out as a lost buffer does. */
    void decode(byte[] memory, @Nullable Object[] array, int first, int count) {
        try {
            loops.decode(memory, array, first, count);
        } catch (Throwable e) {
            throw new IllegalStateException("a record's constructor threw " + e, e);
        }
    }

    void encode(@Nullable Object[] array, int first, int count, byte[] memory) {
        try {
            loops.encode(array, first, count, memory);
        } catch (Throwable e) {
            throw new IllegalStateException("a record's accessor threw " + e, e);
        }
    }
}
