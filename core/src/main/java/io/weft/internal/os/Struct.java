package io.weft.internal.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The name and size of a C struct. Its fields keep their names too, so that a test can compare them with the header. */
public record Struct(String name, long bytes) {
    public Field field(String member, long offset, int width) {
        return new Field(this, member, offset, width);
    }

    public MemorySegment allocate(Arena arena) {
        return arena.allocate(bytes, Long.BYTES);
    }

    /** Returns the struct that a pointer leads to. */
    public MemorySegment at(long address) {
        return Library.at(address, bytes);
    }

    /** A member, which {@link #get} and {@link #set} take to be an unsigned integer or a pointer. */
    public record Field(Struct struct, String member, long offset, int width) {
        public long get(MemorySegment memory) {

            return switch (width) {
                case Byte.BYTES -> Byte.toUnsignedLong(memory.get(JAVA_BYTE, offset));
                case Short.BYTES -> Short.toUnsignedLong(memory.get(JAVA_SHORT, offset));
                case Integer.BYTES -> Integer.toUnsignedLong(memory.get(JAVA_INT, offset));
                default -> memory.get(JAVA_LONG, offset);
            };
        }

        /** Reads it from the struct that a pointer leads to. */
        public long get(long address) {
            return get(struct.at(address));
        }

        public void set(MemorySegment memory, long value) {

            switch (width) {
                case Byte.BYTES -> memory.set(JAVA_BYTE, offset, (byte) value);
                case Short.BYTES -> memory.set(JAVA_SHORT, offset, (short) value);
                case Integer.BYTES -> memory.set(JAVA_INT, offset, (int) value);
                default -> memory.set(JAVA_LONG, offset, value);
            }
        }

        public MemorySegment in(MemorySegment memory) {
            return memory.asSlice(offset, width);
        }
    }
}
