import java.util.Arrays;

/** The Java side of the comparison of MPI; peer.c is the same program in C. A subclass has the loops for one API. */
abstract class Measurements extends Timing {
    static final int WINDOW = 64;

    /** The doubles in a row of the matrix whose first column travels. */
    static final int WIDTH = 100;

    double[] input = {};
    double[] output = {};

    Measurements(int rank, int size) {
        super(rank, size);
    }

    abstract void pingPong(int rounds) throws Exception;

    abstract void columnPingPong(int rounds) throws Exception;

    abstract void stream(int rounds) throws Exception;

    abstract void allReduce(int rounds) throws Exception;

    @Override
    final void measure(String name, String kind, int bytes) throws Exception {
        input = new double[bytes / Double.BYTES];
        output = new double[input.length];
        Arrays.setAll(input, i -> rank + i);
        Arrays.fill(output, -1);
        switch (kind) {
            case "pingpong" -> report(name, this::pingPong, 2);
            case "column" -> report(name, this::columnPingPong, 2);
            case "stream" -> report(name, this::stream, WINDOW);
            case "allreduce" -> report(name, this::allReduce, 1);
            case "barrier" -> report(name, this::barrier, 1);
            default -> throw new IllegalArgumentException(name);
        }
        verify(name, kind.equals("allreduce"), kind.equals("column") ? WIDTH : 1);
    }

    private void verify(String name, boolean reduces, int stride) {
        for (int i = 0; i < output.length; i++) {
            double arrived = reduces ? (double) size * i + size * (size - 1) / 2.0 : 1 - rank + i;
            if (output[i] != (i % stride == 0 ? arrived : -1)) {
                throw new IllegalStateException(name + ": wrong data at " + i);
            }
        }
    }
}
