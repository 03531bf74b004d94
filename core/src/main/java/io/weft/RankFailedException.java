package io.weft;

/** A job of threads has ended because one of its ranks threw. The cause is what that rank threw. */
public final class RankFailedException extends WeftException {
    private static final long serialVersionUID = 1L;

    /** The rank that failed first. */
    private final int rank;

    /** Reports that {@code rank} threw {@code cause}. */
    public RankFailedException(int rank, Throwable cause) {
        super(ErrorClass.ABORTED, "rank " + rank + " failed: " + cause, cause);
        this.rank = rank;
    }

    /** Returns the rank that failed first. */
    public int rank() {
        return rank;
    }
}
