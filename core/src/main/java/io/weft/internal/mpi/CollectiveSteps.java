package io.weft.internal.mpi;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.collective.schedule.Team;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Blocks;
import io.weft.mpi.Communicator;
import io.weft.mpi.ErrorHandler;
import io.weft.mpi.Request;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Collective steps that fail on every rank if they fail on one, so that no rank waits for another that has given up. */
public final class CollectiveSteps {
    private CollectiveSteps() {}

    /** Makes a communicator of the same ranks that has neither their attributes nor their error handler. */
    public static Communicator privateCopy(Communicator parent, String user) {
        if (parent.isInter()) {
            throw new WeftException(ErrorClass.COMMUNICATOR, user + " is not defined on an intercommunicator");
        }
        Communicator copy = parent.split(0, parent.rank());
        copy.setErrorHandler(ErrorHandler.NONE);
        return copy;
    }

    /** Takes a step on each rank, and returns when all have. */
    public static void run(Communicator ranks, Runnable step) {
        WeftException own = null;
        try {
            step.run();
        } catch (WeftException e) {
            own = e;
        }
        int first = ranks.allReduce(own == null ? ranks.size() : ranks.rank(), Op.MIN);
        if (first == ranks.size()) {
            return;
        }
        String report = own != null && ranks.rank() == first ? own.errorClass().name() + " " + own.getMessage() : "";
        String[] parts = new String(ranks.allGatherArrays(report.getBytes(UTF_8)), UTF_8).split(" ", 2);
        throw own != null
                ? own
                : new WeftException(ErrorClass.valueOf(parts[0]), "rank " + first + " failed: " + parts[1]);
    }

    /** Is {@link #run} as a {@link CollectiveClose}. The other ranks learn only the class of an error. */
    public static void runToClose(Communicator ranks, Runnable step) {
        WeftException own = null;
        try {
            step.run();
        } catch (WeftException e) {
            own = e;
        }
        List<ErrorClass> classes = List.of(ErrorClass.values());
        long[] first = {
            own == null ? Long.MAX_VALUE : (long) ranks.rank() << Integer.SIZE | classes.indexOf(own.errorClass())
        };
        boolean met = CollectiveClose.canMeet(ranks)
                && CollectiveClose.await(ranks, ranks.async(all -> all.allReduce(Buf.of(first), Op.MIN)), () -> {});
        if (own != null) {
            throw own;
        }
        if (met && first[0] != Long.MAX_VALUE) {
            ErrorClass errorClass = classes.get((int) first[0]);
            throw new WeftException(
                    errorClass,
                    "rank " + (first[0] >> Integer.SIZE) + " failed to close, with an error of class " + errorClass);
        }
    }

    /** Waits for a non-blocking collective that is a step of a blocking call, which an interrupt therefore breaks off. */
    public static void await(Communicator ranks, String call, Request step) {
        try {
            step.await();
        } catch (WeftException e) {
            if (e.errorClass() != ErrorClass.INTERRUPTED) {
                throw e;
            }
            step.free();
            Team team = ranks.unwrap(Team.class);
            // The short path knows only of the blocking collectives that have failed.
            team.self().engine().progress().engineLock().forbidShortPath();
            throw team.breakOff(call);
        }
    }

    /** Takes a step whose waits are short, and that must not be left half done. No interrupt ends it. */
    public static void runUninterrupted(Communicator ranks, Runnable step) {
        ranks.unwrap(Team.class).self().engine().progress().runUninterrupted(step);
    }

    /**
     * Takes a step on each rank, and returns all the results. It uses no object call, so that a rank deserializes nothing unless its
     * program asks for an object.
     */
    public static List<byte[]> gather(Communicator ranks, Supplier<byte[]> step) {
        List<byte[]> result = new ArrayList<>();
        run(ranks, () -> result.add(step.get()));
        byte[] own = result.getFirst();
        long[] lengths = new long[ranks.size()];
        ranks.allGather(Buf.of(new long[] {own.length}), Buf.of(lengths));
        Blocks blocks = Blocks.of(lengths);
        byte[] all = new byte[Math.toIntExact(blocks.extent())];
        ranks.allGather(Buf.of(own), Buf.of(all), blocks);
        List<byte[]> each = new ArrayList<>();
        for (int rank = 0; rank < lengths.length; rank++) {
            int start = (int) blocks.offset(rank);
            each.add(Arrays.copyOfRange(all, start, start + (int) lengths[rank]));
        }
        return each;
    }
}
