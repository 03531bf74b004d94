package io.weft.internal.bootstrap.launcher;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/**
 * Writes the fields of a control message, which an {@link Unpacker} reads in the same order. Reflection or Java
 * serialization would save the hand-written layouts, but would cost every job about 30 ms.
 *
 * <pre>
 *  boolean, int, long   1, 4 or 8 bytes, big-endian
 *  byte[], String       length:32 | the bytes, in UTF-8 for a string
 *  List, Map            count:32 | the elements, or each key and its value
 * </pre>
 */
public final class Packer {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    public Packer add(Object... fields) {
        for (Object field : fields) {
            if (field instanceof Boolean flag) {
                out.write(flag ? 1 : 0);
            } else if (field instanceof Integer number) {
                out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(number).array());
            } else if (field instanceof Long number) {
                out.writeBytes(ByteBuffer.allocate(Long.BYTES).putLong(number).array());
            } else if (field instanceof byte[] bytes) {
                add(bytes.length);
                out.writeBytes(bytes);
            } else if (field instanceof String text) {
                add((Object) text.getBytes(StandardCharsets.UTF_8));
            } else if (field instanceof Map<?, ?> map) {
                add(map.size());
                map.forEach(this::add);
            } else {
                List<?> list = (List<?>) field;
                add(list.size());
                add(list.toArray());
            }
        }
        return this;
    }

    public byte[] toBytes() {
        return out.toByteArray();
    }
}
