package io.weft.shmem;

import io.weft.ErrorClass;
import io.weft.internal.buffer.Span;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.util.Words;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The symmetric heap. It grows and shrinks by chunks, since shared memory is reserved when it is made and a heap of a
 * fixed size would have to be small. The calls that change it are collective, and one thread makes them at a time.
 */
final class Heap {
    /** Objects share no cache line, so that waiting on one does not slow down writes to another. */
    static final int LEAST_ALIGNMENT = Words.CACHE_LINE;

    /** The smallest page. Beyond it, the addresses of a chunk differ from process to process. */
    private static final int MOST_ALIGNMENT = 4096;

    private static final long FIRST_CHUNK_BYTES = 256 * 1024;
    private static final long MOST_SPARE_BYTES = 16 << 20;
    private static final long MOST_BYTES = 1L << 50;

    private final PeGroup peers;
    private final Settings settings;
    private final List<Chunk> chunks = new ArrayList<>();
    private long usedBytes;
    private long allocations;
    private boolean closed;

    /** One allocation. It is at the same offset of the same chunk on every PE. */
    final class Block {
        final Chunk chunk;
        final long offset;
        final long bytes;
        final int alignment;
        private final long number = ++allocations;
        private boolean freed;

        private Block(Chunk chunk, long offset, long bytes, int alignment) {
            this.chunk = chunk;
            this.offset = offset;
            this.bytes = bytes;
            this.alignment = alignment;
        }

        boolean isLive() {
            return !freed && !closed;
        }

        MemorySegment own() {
            return chunk.own.asSlice(offset, bytes);
        }

        @Override
        public String toString() {
            return "allocation " + number;
        }
    }

    Heap(PeGroup peers) {
        this.peers = peers;
        this.settings = Settings.read(peers.ranks.mpi().settings());
        peers.agree(peers.ranks, "start with a heap of " + settings.get(Setting.SYMMETRIC_SIZE) + " bytes");
        chunks.add(Chunk.reserve(peers, FIRST_CHUNK_BYTES, true));
        chunks.getFirst().serveUnlessMappable();
    }

    /** Tells whether this process can map a PE's heap. */
    boolean isNear(int pe) {
        return chunks.getFirst().near(pe) != null;
    }

    /** The kind is the item's name in error messages. */
    Block allocate(long count, int itemBytes, String kind, int alignment) {
        String call = "allocate " + count + " " + kind + "s"
                + (alignment == LEAST_ALIGNMENT ? "" : " aligned to " + alignment);
        peers.agree(peers.ranks, call);
        if (Integer.bitCount(alignment) != 1 || alignment < 0 || alignment > MOST_ALIGNMENT) {
            throw peers.error(
                    ErrorClass.ARGUMENT, "cannot " + call + ": an alignment is a power of two up to " + MOST_ALIGNMENT);
        }
        Block block = place(bytesOf(call, count, itemBytes, 0), Math.max(alignment, LEAST_ALIGNMENT));
        peers.ranks.barrier();
        return block;
    }

    Block allocateOutside(long bytes) {
        String call = "allocate " + bytes + " bytes outside the heap";
        peers.agree(peers.ranks, call);
        if (bytes < 0 || bytes > MOST_BYTES) {
            throw peers.error(bytes < 0 ? ErrorClass.COUNT : ErrorClass.NO_MEMORY, "cannot " + call);
        }
        return adopt(Chunk.reserve(peers, bytes, false));
    }

    Block register(MemorySegment memory) {
        boolean usable =
                memory.isNative() && !memory.isReadOnly() && !Span.of(memory).isConfined();
        String call = "register " + memory.byteSize() + " bytes"
                + (usable ? "" : " that are on the Java heap, read-only or confined to a thread");
        peers.agree(peers.ranks, call);
        if (!usable) {
            throw peers.error(ErrorClass.BUFFER, "cannot " + call);
        }
        return adopt(Chunk.register(peers, memory));
    }

    private Block adopt(Chunk chunk) {
        chunks.add(chunk);
        return new Block(chunk, 0, chunk.own.byteSize(), LEAST_ALIGNMENT);
    }

    Block resize(Block old, long count, int itemBytes, String kind) {
        String call = "resize " + old + " to " + count + " " + kind + "s";
        peers.agree(peers.ranks, call);
        Block block = place(bytesOf(call, count, itemBytes, old.chunk.isHeap ? old.bytes : 0), old.alignment);
        MemorySegment.copy(old.own(), 0, block.own(), 0, Math.min(old.bytes, block.bytes));
        release(old).ifPresent(Chunk::close);
        peers.ranks.barrier();
        return block;
    }

    void free(Block block) {
        // A PE that has not arrived yet may still use the chunk, which is then freed when the rank closes.
        if (peers.agreeToClose("free " + block, () -> {})) {
            release(block).ifPresent(Chunk::close);
        } else {
            var _ = release(block);
        }
    }

    private long bytesOf(String call, long count, int itemBytes, long returnedBytes) {
        if (count < 0) {
            throw peers.error(ErrorClass.COUNT, "cannot " + call);
        }
        long left = Math.min(settings.get(Setting.SYMMETRIC_SIZE), MOST_BYTES) - usedBytes + returnedBytes;
        if (count > left / itemBytes) {
            throw peers.error(
                    ErrorClass.NO_MEMORY,
                    "cannot " + call + ": the symmetric heap has " + left + " bytes left with "
                            + settings.assignment(Setting.SYMMETRIC_SIZE));
        }
        return count * itemBytes;
    }

    private Block place(long bytes, int alignment) {
        for (int i = 0; ; i++) {
            boolean isFresh = i == chunks.size();
            if (isFresh) {
                long spare = Math.clamp(usedBytes, FIRST_CHUNK_BYTES, MOST_SPARE_BYTES);
                chunks.add(Chunk.reserve(peers, Math.max(footprint(bytes) + alignment, spare), true));
            }
            Chunk chunk = chunks.get(i);
            long offset = chunk.gaps.take(footprint(bytes), alignment, chunk.own.address() % MOST_ALIGNMENT);
            if (offset != FreeList.NO_ROOM) {
                usedBytes += bytes;
                Block block = new Block(chunk, offset, bytes, alignment);
                if (!isFresh) {
                    block.own().fill((byte) 0);
                }
                return block;
            }
        }
    }

    private static long footprint(long bytes) {
        return Math.max(1, Math.ceilDiv(bytes, LEAST_ALIGNMENT)) * LEAST_ALIGNMENT;
    }

    /** Returns the block's chunk if the heap has released that too. */
    private Optional<Chunk> release(Block block) {
        block.freed = true;
        if (block.chunk.isHeap) {
            usedBytes -= block.bytes;
            block.chunk.gaps.giveBack(block.offset, footprint(block.bytes));
        }
        if (block.chunk.gaps.isAllFree() && !block.chunk.equals(chunks.getFirst())) {
            chunks.remove(block.chunk);
            return Optional.of(block.chunk);
        }
        return Optional.empty();
    }

    boolean isClosed() {
        return closed;
    }

    /** Refuses all accesses from this PE. */
    void close() {
        closed = true;
    }

    /** Frees the memory, once no PE uses it any more. */
    void freeChunks() {
        chunks.forEach(Chunk::close);
    }
}
