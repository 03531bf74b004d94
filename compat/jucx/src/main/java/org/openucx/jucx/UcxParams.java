package org.openucx.jucx;

/** The parameters of a new object. */
public abstract class UcxParams {
    /** For subclasses. Weft's own do not use it. */
    protected long fieldMask;

    /** For subclasses. */
    public UcxParams() {}

    /** Forgets all that has been set. */
    public UcxParams clear() {
        fieldMask = 0;
        return this;
    }

    /** Throws unless two arrays are of one length. */
    public static void checkArraySizes(long[] array1, long[] array2) {
        if (array1.length != array2.length) {
            throw new UcxException("one array has " + array1.length + " elements, and the other " + array2.length);
        }
    }
}
