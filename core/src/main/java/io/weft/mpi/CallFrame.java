package io.weft.mpi;

import io.weft.internal.collective.schedule.Partition;
import io.weft.internal.trace.Tracer;
import org.jspecify.annotations.Nullable;

/** The arguments of the call that a thread is making. They are used again and again, so that a call allocates nothing. */
final class CallFrame {
    final Argument input = new Argument();
    final Argument output = new Argument();
    final Partition sentBlocks = new Partition();
    final Partition receivedBlocks = new Partition();
    final int[] oneInt = new int[1];
    final long[] oneLong = new long[1];
    final double[] oneDouble = new double[1];
    final BufferViews views = new BufferViews();
    Tracer.@Nullable Span visit;

    boolean busy;
}
