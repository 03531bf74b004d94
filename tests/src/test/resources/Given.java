import static org.junit.jupiter.api.Assertions.*;

import io.weft.*;
import io.weft.junit.*;
import io.weft.memory.*;
import io.weft.messaging.*;
import io.weft.mpi.*;
import io.weft.mpi.io.*;
import io.weft.mpi.window.*;
import io.weft.shmem.*;
import java.lang.foreign.*;
import java.net.*;
import java.nio.*;
import java.nio.channels.Selector;
import java.nio.file.*;
import java.time.*;
import java.util.*;
import javax.net.ssl.*;

/** What the samples of the manual take for granted. */
abstract class Given {
    static final int TAG = 0, ASK = 1, ANSWER = 2;

    record Particle(double x, double y) {}

    Communicator world;
    Shmem shmem;
    Worker worker;
    Endpoint endpoint;
    int left, right, rows, columns, j, offset, count, cells;
    double local, partial;
    double[] row, grid, edge, ghost, gradient, band, plate, values, numbers, answer, request, reply;
    long[] sizes, boxSizes, starts;
    Particle[] particles;
    MemorySegment segment;
    MemoryLayout layout;
    Path path;
}
