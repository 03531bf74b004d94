package io.weft.shmem;

import io.weft.memory.ElementType;

/** A symmetric array of bytes. */
public final class SymmetricBytes extends SymmetricIntegers<SymmetricBytes> {
    SymmetricBytes(Place place) {
        super(place);
    }

    @Override
    SymmetricBytes at(Place other) {
        return new SymmetricBytes(other);
    }

    /** Returns a view of the bytes as shorts. Their address and their number must be even. */
    public SymmetricShorts asShorts() {
        return new SymmetricShorts(place.as(ElementType.SHORT));
    }

    /** Returns a view of the bytes as ints. Their address and their number must be multiples of 4. */
    public SymmetricInts asInts() {
        return new SymmetricInts(place.as(ElementType.INT));
    }

    /** Returns a view of the bytes as longs. Their address and their number must be multiples of 8. */
    public SymmetricLongs asLongs() {
        return new SymmetricLongs(place.as(ElementType.LONG));
    }

    /** Returns an element of this PE's copy. */
    public byte get(long index) {
        return (byte) Elements.getOwn(place, index, Byte.BYTES);
    }

    /** Sets an element of this PE's copy. */
    public void set(long index, byte value) {
        Elements.setOwn(place, index, Byte.BYTES, value);
    }

    /** Returns an element of a PE's copy. */
    public byte get(long index, int pe) {
        return (byte) Elements.get(place, index, Byte.BYTES, pe);
    }

    /** Sets an element of a PE's copy. */
    public void put(long index, byte value, int pe) {
        Elements.put(place, index, Byte.BYTES, value, pe);
    }
}
