package io.weft.shmem;

/** A symmetric array of shorts. */
public final class SymmetricShorts extends SymmetricIntegers<SymmetricShorts> {
    SymmetricShorts(Place place) {
        super(place);
    }

    @Override
    SymmetricShorts at(Place other) {
        return new SymmetricShorts(other);
    }

    /** Returns an element of this PE's copy. */
    public short get(long index) {
        return (short) Elements.getOwn(place, index, Short.BYTES);
    }

    /** Sets an element of this PE's copy. */
    public void set(long index, short value) {
        Elements.setOwn(place, index, Short.BYTES, value);
    }

    /** Returns an element of a PE's copy. */
    public short get(long index, int pe) {
        return (short) Elements.get(place, index, Short.BYTES, pe);
    }

    /** Sets an element of a PE's copy. */
    public void put(long index, short value, int pe) {
        Elements.put(place, index, Short.BYTES, value, pe);
    }
}
