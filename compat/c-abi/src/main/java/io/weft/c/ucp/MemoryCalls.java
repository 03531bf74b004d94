package io.weft.c.ucp;

import io.weft.c.Cell;
import io.weft.internal.ucp.NativeMemory;
import io.weft.internal.ucp.PackedBytes;
import io.weft.internal.ucp.UcsStatus;
import io.weft.internal.ucp.UcxContext;
import io.weft.internal.ucp.UcxMemory;
import io.weft.internal.ucp.UcxRemoteKey;
import java.lang.foreign.MemorySegment;

/** Mapped memory and its keys. */
final class MemoryCalls {
    static final class Memory extends Handle {
        private final UcxMemory memory;

        Memory(UcxMemory memory) {
            this.memory = memory;
        }
    }

    static final class Key extends Handle {
        final UcxRemoteKey key;

        Key(UcxRemoteKey key) {
            this.key = key;
        }
    }

    private MemoryCalls() {}

    static void map(ContextCalls.Context context, long params, Cell result) {
        long flags = Layouts.MAP_FLAGS.get(params);
        if ((flags & Constants.UCP_MEM_MAP_FIXED) != 0 || Layouts.MAP_EXPORTED_MEMH_BUFFER.isIn(params)) {
            throw Errors.unsupported("memory that is imported, or allocated at a fixed address");
        }
        UcxContext.requireHostMemory((int) Layouts.MAP_MEMORY_TYPE.get(params, UcxContext.HOST_MEMORY));
        long bytes = Layouts.MAP_LENGTH.get(params);
        boolean writable = (Layouts.MAP_PROT.get(params, -1) & Constants.UCP_MEM_MAP_PROT_REMOTE_WRITE) != 0;
        UcxMemory memory = (flags & Constants.UCP_MEM_MAP_ALLOCATE) != 0
                ? context.context.allocate(bytes, writable)
                : context.context.map(NativeMemory.at(Layouts.MAP_ADDRESS.get(params), bytes), writable);
        result.set(new Memory(memory).number);
    }

    static void unmap(long context, Memory memory) {
        memory.release();
        memory.memory.close();
    }

    static void query(Memory memory, long attributes) {
        Layouts.MEMORY_ATTR_ADDRESS.set(attributes, memory.memory.address());
        Layouts.MEMORY_ATTR_LENGTH.set(attributes, memory.memory.byteSize());
        Layouts.MEMORY_ATTR_MEM_TYPE.set(attributes, UcxContext.HOST_MEMORY);
    }

    /** Advice is a hint, and Weft has no use for it. */
    static void advise(long context, Memory memory) {}

    static void pack(Memory memory, long params, Cell buffer, Cell size) {
        if ((Layouts.PACK_FLAGS.get(params) & Constants.UCP_MEMH_PACK_FLAG_EXPORT) != 0) {
            throw Errors.unsupported("exporting memory");
        }
        packKey(0, memory, buffer, size);
    }

    static void packKey(long context, Memory memory, Cell buffer, Cell size) {
        handOut(memory.memory.packKey(), buffer, size);
    }

    /** Gives the program a copy, which it releases. */
    static void handOut(byte[] bytes, Cell buffer, Cell size) {
        size.set(bytes.length);
        buffer.set(NativeMemory.allocate(bytes.length));
        NativeMemory.at(buffer.get(), bytes.length).copyFrom(MemorySegment.ofArray(bytes));
    }

    static void releasePacked(long buffer) {
        NativeMemory.free(buffer);
    }

    static void unpack(EndpointHandle endpoint, long buffer, Cell result) {
        result.set(new Key(endpoint.endpoint.unpackKey(PackedBytes.KEY.at(buffer))).number);
    }

    /** Programs ask in order to find out, so memory that is not mapped is no reason to print anything. */
    static long pointer(Key key, long remoteAddress, Cell result) {
        long address = key.key.localAddress(remoteAddress);
        if (address == 0) {
            return UcsStatus.UNREACHABLE.code;
        }
        result.set(address);
        return UcsStatus.OK.code;
    }

    static void compare(long worker, Key first, Key second, long params, Cell result) {
        result.set(Integer.signum(first.key.compareTo(second.key)));
    }

    static void destroyKey(Key key) {
        key.release();
        key.key.close();
    }
}
