package io.weft.memory;

import io.weft.internal.datatype.RecordCodec;
import io.weft.internal.datatype.TypeSignature;

/** What the buffers of one class of records share. It is made once, since that takes far longer than a short message. */
record RecordType(RecordCodec codec, Datatype item, TypeSignature signature) {
    private static final ClassValue<RecordType> TYPES = new ClassValue<>() {
        @Override
        protected RecordType computeValue(Class<?> type) {
            RecordCodec codec = new RecordCodec(type);
            Datatype item = Datatype.of(codec.layout());
            return new RecordType(codec, item, item.map.signature().ofRecord(codec));
        }
    };

    static RecordType of(Class<?> type) {
        return TYPES.get(type);
    }
}
