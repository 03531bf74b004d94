package mpi;

import org.jspecify.annotations.Nullable;

/** A count that may not fit in an int. */
@SuppressWarnings({"rawtypes", "ComparableType"}) // Programs call compareTo(Object).
public final class Count implements Comparable {
    private long count;

    /** Makes a count. */
    public Count(long count) {
        this.count = count;
    }

    /** Returns the value. */
    public long getCount() {
        return count;
    }

    /** Sets the value. */
    public void setCount(long count) {
        this.count = count;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Count that && count == that.count;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(count);
    }

    @Override
    public int compareTo(Object other) {
        return other instanceof Count that ? Long.compare(count, that.count) : -1;
    }
}
