package mpjdev;

/** The fields of {@code mpi.Status}. */
public class Status {
    /** The sender's rank, and the message's tag. */
    public int source, tag;

    /** The request's index, if the call was for several. */
    public int index;

    /** The items that were received, and the elements and the bytes of the message. */
    public int count, numEls, countInBytes;

    /** Makes one whose fields are all 0. */
    public Status() {}
}
