package io.weft.c.ucp;

import io.weft.c.C;
import io.weft.internal.ucp.NativeMemory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The memory of a context's requests. As in UCX, the program's part is initialized once, and keeps its contents when it is used again. */
final class RequestPool {
    private final long bytes;
    private final long initializer;
    private final long cleaner;
    private final List<Long> all = new ArrayList<>();
    private final Deque<Long> vacant = new ArrayDeque<>();

    RequestPool(long params) {
        this.bytes = Requests.HEADER_BYTES + Layouts.CONTEXT_REQUEST_SIZE.get(params);
        this.initializer = Layouts.CONTEXT_REQUEST_INIT.get(params);
        this.cleaner = Layouts.CONTEXT_REQUEST_CLEANUP.get(params);
    }

    synchronized long take() {
        if (!vacant.isEmpty()) {
            return vacant.pop();
        }
        long block = NativeMemory.allocate(bytes);
        NativeMemory.at(block, bytes).fill((byte) 0);
        long request = block + Requests.HEADER_BYTES;
        all.add(request);
        if (initializer != 0) {
            long _ = C.call(initializer, request);
        }
        return request;
    }

    synchronized void put(long request) {
        vacant.push(request);
    }

    synchronized void close() {
        for (long request : all) {
            if (cleaner != 0) {
                long _ = C.call(cleaner, request);
            }
            NativeMemory.free(request - Requests.HEADER_BYTES);
        }
        all.clear();
        vacant.clear();
    }
}
