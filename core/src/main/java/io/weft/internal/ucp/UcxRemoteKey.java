package io.weft.internal.ucp;

import io.weft.internal.rma.RemoteKey;
import io.weft.internal.util.Encoding;
import io.weft.messaging.Endpoint;
import io.weft.messaging.RemoteMemory;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** An unpacked key of a {@link UcxMemory}. Accesses name the address that the memory has in its own process. */
public final class UcxRemoteKey implements AutoCloseable, Comparable<UcxRemoteKey> {
    private final long address;
    private final long bytes;
    private final long base;
    /** By the identity of the worker that serves each. */
    private final Map<Long, byte[]> keys = new HashMap<>();

    private final Endpoint endpoint;
    private final RemoteMemory memory;
    /** Programs also use a key on other endpoints than the one that has unpacked it. */
    private final Map<Endpoint, RemoteMemory> others = new ConcurrentHashMap<>();

    UcxRemoteKey(Endpoint endpoint, MemorySegment packed) {
        DataInputStream in = PackedBytes.KEY.unpack(packed);
        try {
            this.address = in.readLong();
            this.bytes = in.readLong();
            this.base = in.readLong();
            do {
                byte[] key = Encoding.readField(in);
                keys.put(RemoteKey.decode(key).owner(), key);
            } while (in.available() > 0);
        } catch (IOException e) {
            throw PackedBytes.KEY.malformed();
        }
        this.endpoint = endpoint;
        this.memory = resolve(endpoint);
    }

    /** An endpoint that a listener has yet to accept does not know its worker, and has to wait if there is a choice. */
    private RemoteMemory resolve(Endpoint link) {
        if (link.peerId() == 0) {
            if (keys.size() == 1) {
                return link.remoteMemory(keys.values().iterator().next());
            }
            link.connected().await();
        }
        byte[] key = keys.get(link.peerId());
        if (key == null) {
            throw new StatusException(
                    UcsStatus.UNREACHABLE,
                    "the key is not for " + link
                            + ", which is of another context or was created after the key was packed");
        }
        return link.remoteMemory(key);
    }

    RemoteMemory on(Endpoint link) {
        return link.equals(endpoint) ? memory : others.computeIfAbsent(link, this::resolve);
    }

    long offsetOf(long remoteAddress, long length) {
        if (length == 0) {
            return 0;
        }
        if (remoteAddress < address || length > bytes - (remoteAddress - address)) {
            throw new StatusException(
                    UcsStatus.INVALID_ADDR,
                    length + " bytes at " + NativeMemory.hex(remoteAddress) + " are not within the key's " + bytes
                            + " at " + NativeMemory.hex(address));
        }
        return remoteAddress - base;
    }

    /** Returns where a remote address lies in this process, or 0 if the memory is not mapped. */
    public long localAddress(long remoteAddress) {
        long offset = offsetOf(remoteAddress, 1);
        endpoint.connected().await();
        return memory.segment()
                .map(mapped -> mapped.asSlice(offset, 1).address())
                .orElse(0L);
    }

    /** Two keys are alike if they were packed alike. */
    @Override
    public int compareTo(UcxRemoteKey other) {
        return Arrays.compare(firstKey(), other.firstKey());
    }

    private byte[] firstKey() {
        return new TreeMap<>(keys).firstEntry().getValue();
    }

    @Override
    public void close() {
        memory.close();
        others.values().forEach(RemoteMemory::close);
    }
}
