package io.weft.memory;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.PaddingLayout;
import java.lang.foreign.SequenceLayout;
import java.lang.foreign.StructLayout;
import java.lang.foreign.UnionLayout;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** Makes the datatype of a {@link MemoryLayout}. */
final class LayoutTypes {
    private LayoutTypes() {}

    static Datatype of(MemoryLayout layout) {
        return switch (layout) {
            case ValueLayout value -> ofValue(value);
            case SequenceLayout sequence ->
                of(sequence.elementLayout()).contiguous(sequence.elementCount()).aligned(sequence.byteAlignment());
            case PaddingLayout padding -> Datatype.BYTE.contiguous(0).resized(0, padding.byteSize());
            case StructLayout struct -> ofStruct(struct);
            case UnionLayout union ->
                throw new WeftException(ErrorClass.TYPE, "the union " + union + " has no one type");
        };
    }

    private static Datatype ofValue(ValueLayout value) {
        for (ElementType type : ElementType.values()) {
            if (type.javaType() == value.carrier()
                    && (type.byteSize() == 1 || value.order().equals(ByteOrder.nativeOrder()))) {
                return Datatype.of(type);
            }
        }
        throw new WeftException(ErrorClass.TYPE, "the layout " + value + " is an address, or not in native byte order");
    }

    private static Datatype ofStruct(StructLayout struct) {
        List<MemoryLayout> members = struct.memberLayouts();
        long[] ones = new long[members.size()];
        long[] offsets = new long[members.size()];
        Arrays.fill(ones, 1);
        Arrays.setAll(offsets, i -> struct.byteOffset(MemoryLayout.PathElement.groupElement(i)));
        return Datatype.struct(
                        ones, offsets, members.stream().map(LayoutTypes::of).toArray(Datatype[]::new))
                .resized(0, struct.byteSize());
    }
}
