package io.weft.internal.datatype;

import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * The loops over an array of records. {@link RecordCodec} defines a hidden copy of this class for each class of records, because the
 * JIT inlines a method handle only if it is a constant. This class itself is never initialized.
 */
final class RecordLoops implements RecordCodec.Loops {
    private static final MethodHandle READER = constant(0, MethodHandle.class);
    private static final MethodHandle WRITER = constant(1, MethodHandle.class);
    private static final int SIZE = constant(2, Integer.class);

    private static <T> T constant(int index, Class<T> type) {
        try {
            return MethodHandles.classDataAt(MethodHandles.lookup(), ConstantDescs.DEFAULT_NAME, type, index);
        } catch (IllegalAccessException e) {
            throw new LinkageError("a class cannot read its own data", e);
        }
    }

    @Override
    public void encode(@Nullable Object[] array, int first, int count, byte[] memory) throws Throwable {
        for (int i = 0; i < count; i++) {
            WRITER.invokeExact(memory, i * SIZE, array[first + i]);
        }
    }

    @Override
    public void decode(byte[] memory, @Nullable Object[] array, int first, int count) throws Throwable {
        for (int i = 0; i < count; i++) {
            array[first + i] = (Object) READER.invokeExact(memory, i * SIZE);
        }
    }
}
