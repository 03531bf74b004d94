package io.weft.internal.binding;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.mpi.io.FileMode;
import java.util.Arrays;

/** The bits that a binding gives to the ways of opening a file. */
public record ModeBits(
        int readOnly,
        int writeOnly,
        int readWrite,
        int create,
        int exclusive,
        int append,
        int deleteOnClose,
        int sequential) {
    public FileMode[] decode(int bits) {
        if (Integer.bitCount(bits & (readOnly | writeOnly | readWrite)) != 1) {
            throw new WeftException(
                    ErrorClass.FILE_MODE, "a file is opened with one of MODE_RDONLY, MODE_WRONLY and MODE_RDWR");
        }
        return Arrays.stream(FileMode.values())
                .filter(mode -> (bits & bitsOf(mode)) != 0)
                .toArray(FileMode[]::new);
    }

    private int bitsOf(FileMode mode) {
        return switch (mode) {
            case READ -> readOnly | readWrite;
            case WRITE -> writeOnly | readWrite;
            case CREATE -> create;
            case EXCLUSIVE -> exclusive;
            case APPEND -> append;
            case DELETE_ON_CLOSE -> deleteOnClose;
            case SEQUENTIAL -> sequential;
            case TRUNCATE -> 0;
        };
    }
}
