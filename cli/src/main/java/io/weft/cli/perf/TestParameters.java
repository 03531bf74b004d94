package io.weft.cli.perf;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.nio.charset.StandardCharsets;
import java.util.NoSuchElementException;
import java.util.Scanner;

/** The test that a client asks its server to run. It travels as the connection's private data. */
public record TestParameters(TestKind kind, int size, int window) {
    private static final int LARGEST_SIZE = 1 << 30;
    private static final int LARGEST_WINDOW = 65_536;

    public TestParameters {
        if (size < 1 || size > LARGEST_SIZE || window < 1 || window > LARGEST_WINDOW) {
            throw new WeftException(
                    ErrorClass.ARGUMENT,
                    "-s must be from 1 to " + LARGEST_SIZE + ", and -O from 1 to " + LARGEST_WINDOW);
        }
        if (kind.isAtomic() && size != Integer.BYTES && size != Long.BYTES) {
            throw new WeftException(ErrorClass.ARGUMENT, kind + " needs -s 4 or -s 8, not " + size);
        }
    }

    static TestParameters decode(byte[] encoded) {
        try (Scanner words = new Scanner(new String(encoded, StandardCharsets.US_ASCII))) {
            return new TestParameters(TestKind.valueOf(words.next()), words.nextInt(), words.nextInt());
        } catch (NoSuchElementException | IllegalArgumentException e) {
            throw new WeftException(
                    ErrorClass.ARGUMENT, "this is a server of weft perf, and the client named no test", e);
        }
    }

    byte[] encode() {
        return (kind.name() + " " + size + " " + window).getBytes(StandardCharsets.US_ASCII);
    }
}
