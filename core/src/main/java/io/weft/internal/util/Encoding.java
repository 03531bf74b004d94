package io.weft.internal.util;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Writes the short binary records that addresses and keys are made of. */
public final class Encoding {
    private Encoding() {}

    /** What goes into a record. */
    @FunctionalInterface
    public interface Content {
        void writeTo(DataOutputStream out) throws IOException;
    }

    public static byte[] of(Content content) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            content.writeTo(new DataOutputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Writes at most 65,535 bytes, after their number. */
    public static void writeField(DataOutputStream out, byte[] field) throws IOException {
        if (field.length > Character.MAX_VALUE) {
            throw new IOException("a field of " + field.length + " bytes is too long");
        }
        out.writeShort(field.length);
        out.write(field);
    }

    public static DataInputStream reader(byte[] record) {
        return new DataInputStream(new ByteArrayInputStream(record));
    }

    public static byte[] readField(DataInputStream in) throws IOException {
        byte[] field = new byte[in.readUnsignedShort()];
        in.readFully(field);
        return field;
    }
}
