package io.weft.memory;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.util.Arrays;
import java.util.List;

/** The {@linkplain Buf#storage() storage} of a {@linkplain Buf#join join}: buffers that follow each other. */
public final class Parts {
    private static final int DEEPEST = 32;

    private final List<Buf> list;
    private final long[] starts;
    private final int depth;

    Parts(List<Buf> list) {
        this.list = list;
        this.starts = new long[list.size() + 1];
        int below = 0;
        for (int i = 0; i < list.size(); i++) {
            starts[i + 1] = starts[i] + list.get(i).byteSize();
            below = list.get(i).storage() instanceof Parts inner ? Math.max(below, inner.depth) : below;
        }
        this.depth = below + 1;
        if (depth > DEEPEST) {
            throw new WeftException(
                    ErrorClass.BUFFER, "joins of joins may be " + DEEPEST + " deep; join all the parts in one call");
        }
    }

    /** Returns the buffers. */
    public List<Buf> list() {
        return list;
    }

    /** Returns how many bytes lie before a buffer. After the last, that is all of them. */
    public long start(int index) {
        return starts[index];
    }

    /** Returns the index of a buffer that holds a byte, or that is empty and lies just before it. */
    public int indexAt(long position) {
        int found = Arrays.binarySearch(starts, position);
        return found >= 0 ? found : -found - 2;
    }
}
