package io.weft.mpi.io;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Datatype;

/**
 * The part of a file that a rank sees, as if it had no gaps.
 *
 * @param displacement the bytes before the first pattern
 * @param item what offsets and pointers count: MPI's elementary type
 * @param pattern which bytes are seen, repeated to the end of the file: MPI's file type. Its elements lie in ascending order.
 * @param portable whether the file holds external32, which is big-endian, and not the machine's own form
 */
public record View(long displacement, Datatype item, Datatype pattern, boolean portable) {
    /** All of the file, as bytes. A file is opened with it. */
    public static final View BYTES = of(0, Datatype.BYTE, Datatype.BYTE);

    /** Checks that the pattern is made of whole items. */
    public View {
        if (displacement < 0) {
            throw new WeftException(ErrorClass.ARGUMENT, "a view at displacement " + displacement);
        }
        if (item.byteSize() == 0 || pattern.byteSize() % item.byteSize() != 0) {
            throw new WeftException(
                    ErrorClass.TYPE,
                    "a view whose pattern of " + pattern.byteSize() + " bytes is not made of its items of "
                            + item.byteSize());
        }
    }

    /** Makes a view of data in the machine's own form. */
    public static View of(long displacement, Datatype item, Datatype pattern) {
        return new View(displacement, item, pattern, false);
    }
}
