package io.weft.internal.monitor;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Texts and lists in statements and notices. Java's serialization would cost every job tens of milliseconds. */
final class Wire {
    private Wire() {}

    interface Writable {
        void writeTo(DataOutputStream out) throws IOException;
    }

    interface Reader<T> {
        T read(DataInputStream in) throws IOException;
    }

    /** Writes booleans, integers, longs, texts, records and lists of those. */
    static void write(DataOutputStream out, Object... fields) throws IOException {
        for (Object field : fields) {
            if (field instanceof Boolean flag) {
                out.writeBoolean(flag);
            } else if (field instanceof Integer number) {
                out.writeInt(number);
            } else if (field instanceof Long number) {
                out.writeLong(number);
            } else if (field instanceof String text) {
                byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
                out.writeInt(bytes.length);
                out.write(bytes);
            } else if (field instanceof List<?> list) {
                out.writeInt(list.size());
                write(out, list.toArray());
            } else {
                ((Writable) field).writeTo(out);
            }
        }
    }

    static String text(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
    }

    static List<Integer> ranks(DataInputStream in) throws IOException {
        return list(in, DataInputStream::readInt);
    }

    static <T> List<T> list(DataInputStream in, Reader<T> reader) throws IOException {
        List<T> list = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            list.add(reader.read(in));
        }
        return list;
    }
}
