package io.weft.internal.collective.schedule;

import io.weft.internal.monitor.RankSummary;
import java.util.ArrayList;
import java.util.List;

/** The signatures of the collectives that one member of a team has begun. */
final class CallHistory {
    private static final int KEPT = 64;
    private static final int REPORTED = 16;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final int[] signatures = new int[KEPT];
    private long count;
    private long digest;

    /** Returns the number of the call. */
    int add(int signature) {
        signatures[(int) count & (KEPT - 1)] = signature;
        digest = (digest + signature) * GOLDEN_RATIO;
        return (int) count++;
    }

    /** Returns the signature of a call, or the given one if the call is still to come or long past. */
    int find(int number, int otherwise) {
        int age = (int) count - number;
        return age > 0 && age <= Math.min(KEPT, count) ? signatures[number & (KEPT - 1)] : otherwise;
    }

    RankSummary.CollectiveHistory snapshot(long context, String name, boolean broken) {
        List<RankSummary.CollectiveCall> latest = new ArrayList<>();
        for (long number = Math.max(0, count - REPORTED); number < count; number++) {
            int signature = signatures[(int) number & (KEPT - 1)];
            latest.add(new RankSummary.CollectiveCall(signature, Call.describe(signature)));
        }
        return new RankSummary.CollectiveHistory(context, name, count, digest, latest, broken);
    }
}
