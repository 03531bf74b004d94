package org.openucx.jucx;

import org.jspecify.annotations.Nullable;

/** An object that has a number for as long as it is open. In JUCX that is the address of a C struct. */
public abstract class UcxNativeStruct {
    private volatile @Nullable Long id;
    /** Stays after a close, so that a closed object is still found in a set. */
    private long identity;

    /** For subclasses. */
    public UcxNativeStruct() {}

    /** Returns a positive number, or null once it is closed. */
    public @Nullable Long getNativeId() {
        return id;
    }

    /** Gives it a number, or marks it as closed with null. */
    protected void setNativeId(@Nullable Long nativeId) {
        if (nativeId != null && nativeId < 0) {
            throw new UcxException("the id " + nativeId + " is negative");
        }
        if (nativeId != null && identity == 0) {
            identity = nativeId;
        }
        id = nativeId;
    }

    @Override
    @SuppressWarnings("EqualsGetClass") // Only objects of one class are alike.
    public boolean equals(@Nullable Object other) {
        return this == other
                || (identity != 0
                        && other != null
                        && getClass() == other.getClass()
                        && identity == ((UcxNativeStruct) other).identity);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(identity);
    }
}
