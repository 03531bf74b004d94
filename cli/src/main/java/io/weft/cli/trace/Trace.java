package io.weft.cli.trace;

import java.util.List;
import java.util.Map;

/**
 * What the ranks of a job did. Times are in nanoseconds since its first event.
 *
 * @param ranks the name of each rank; other numbers of ranks are indexes into this
 * @param tracks one for each thread of a rank that made calls, in the order of the ranks
 */
record Trace(
        List<String> ranks,
        List<Track> tracks,
        List<Site> sites,
        List<Arrow> arrows,
        List<Label> labels,
        Map<Route, Long> traffic) {
    /** The calls are in their order. */
    record Track(int rank, String thread, List<Call> calls) {}

    record Call(long start, long duration, int site) {}

    /** A call of Weft at one line of the program. */
    record Site(String call, String line) {}

    /** A message from the start of its send to the end of its receive, between two tracks. */
    record Arrow(int from, long sent, int to, long received, long bytes, int label) {}

    record Label(String communicator, int tag) {}

    record Route(int from, int to) {}
}
