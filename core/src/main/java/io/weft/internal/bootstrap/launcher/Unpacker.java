package io.weft.internal.bootstrap.launcher;

import io.weft.internal.util.Encoding;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads what a {@link Packer} has written. Malformed bytes cause an {@link IOException}. */
public final class Unpacker {
    private final DataInputStream in;

    /** Reads one element of a list, or one value of a map. */
    public interface Element<T> {
        T read(Unpacker in) throws IOException;
    }

    public Unpacker(byte[] bytes) {
        this.in = Encoding.reader(bytes);
    }

    public boolean readBoolean() throws IOException {
        return in.readBoolean();
    }

    public int readInt() throws IOException {
        return in.readInt();
    }

    public int readInt(int min, int max) throws IOException {
        int number = in.readInt();
        if (number < min || number > max) {
            throw new ProtocolException("a field of a message is " + number + ", and not from " + min + " to " + max);
        }
        return number;
    }

    public long readLong() throws IOException {
        return in.readLong();
    }

    public byte[] readBytes() throws IOException {
        return in.readNBytes(readCount());
    }

    public String readString() throws IOException {
        return new String(readBytes(), StandardCharsets.UTF_8);
    }

    public List<String> readStrings() throws IOException {
        return readList(Unpacker::readString);
    }

    public <T> List<T> readList(Element<T> element) throws IOException {
        List<T> list = new ArrayList<>();
        for (int left = readCount(); left > 0; left--) {
            list.add(element.read(this));
        }
        return list;
    }

    public <T> Map<String, T> readMap(Element<T> value) throws IOException {
        Map<String, T> map = new HashMap<>();
        for (int left = readCount(); left > 0; left--) {
            map.put(readString(), value.read(this));
        }
        return map;
    }

    /** Each element takes at least a byte, so the rest of the message bounds every allocation. */
    private int readCount() throws IOException {
        return readInt(0, in.available() - Integer.BYTES);
    }
}
