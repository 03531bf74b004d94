package io.weft.mpi;

import io.weft.memory.Buf;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Remembers the views of the last few NIO buffers, since making one allocates. It keeps no buffer alive. */
final class BufferViews {
    private final List<WeakReference<View>> recent = new ArrayList<>(Collections.nCopies(8, new WeakReference<>(null)));
    private int next;

    private record View(Buffer buffer, int position, int limit, Buf buf) {}

    @SuppressWarnings("ReferenceEquality")
    Buf of(Buffer buffer) {
        for (int i = 0; i < recent.size(); i++) {
            View view = recent.get(i).get();
            if (view != null
                    && view.buffer == buffer
                    && view.position == buffer.position()
                    && view.limit == buffer.limit()) {
                return view.buf;
            }
        }
        Buf buf = Buf.of(buffer);
        recent.set(next, new WeakReference<>(new View(buffer, buffer.position(), buffer.limit(), buf)));
        next = (next + 1) % recent.size();
        return buf;
    }
}
