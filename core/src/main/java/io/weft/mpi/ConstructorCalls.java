package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.internal.collective.schedule.Team;
import io.weft.memory.Buf;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.stream.IntStream;

/** The calls of a {@link Communicator} that make others from its ranks. */
final class ConstructorCalls {
    private static final int COLOR = 0;
    private static final int KEY = 1;
    private static final int CONTEXT = 2;
    private static final int FIELDS = 3;
    private static final long NO_COLOR = Long.MIN_VALUE;

    private final Communicator comm;
    private final CommunicatorState state;
    private final RankState caller;

    ConstructorCalls(Communicator comm) {
        this.comm = comm;
        this.state = comm.state;
        this.caller = comm.state.caller;
    }

    ResultRequest<Communicator> duplicateAsync() {
        long[] context = {caller.allocateContext()};
        Request agreement = everyone("duplicate").async(all -> all.broadcast(Buf.of(context), 0));
        Attributes copies = state.attributes.copy();
        return new ResultRequest<>(agreement, _ -> {
            Communicator duplicate = offspring(state.teams.withContext(context[0]));
            duplicate.state.topology = state.topology;
            duplicate.state.attributes = copies;
            return duplicate;
        });
    }

    Communicator split(int color, int key) {
        return comm.split(OptionalInt.of(color), key)
                .orElseThrow(() -> state.refusal(
                        ErrorClass.ARGUMENT, "split with color " + color + ", which the other group does not have"));
    }

    Optional<Communicator> split(OptionalInt color, int key) {
        long own = color.isPresent() ? color.getAsInt() : NO_COLOR;
        long[] all = tell("split", own, key);
        int[] chosen = IntStream.range(0, state.teams.whole().size())
                .filter(member -> all[FIELDS * member + COLOR] == own)
                .boxed()
                .sorted(Comparator.comparingLong(member -> all[FIELDS * member + KEY]))
                .mapToInt(member -> member)
                .toArray();
        int[] local = Arrays.stream(chosen)
                .filter(this::isLocal)
                .map(state.teams.whole()::jobRankOf)
                .toArray();
        int[] remote = Arrays.stream(chosen)
                .filter(member -> !isLocal(member))
                .map(state.teams.whole()::jobRankOf)
                .toArray();
        if (color.isEmpty() || (comm.isInter() && remote.length == 0)) {
            return Optional.empty();
        }
        Team made = teamOf(local, all[FIELDS * chosen[0] + CONTEXT]);
        return Optional.of(
                offspring(comm.isInter() ? Teams.between(made, remote, state.teams.isLow()) : Teams.of(made)));
    }

    Optional<Communicator> splitByHost(boolean taking, int key) {
        Communicator ranks = everyone("splitByHost");
        UUID host = UUID.nameUUIDFromBytes(Mpi.hostName().getBytes(StandardCharsets.UTF_8));
        long[] own = {host.getMostSignificantBits(), host.getLeastSignificantBits()};
        long[] hosts = new long[own.length * ranks.size()];
        ranks.allGather(Buf.of(own), Buf.of(hosts));
        OptionalInt firstOnHost = IntStream.range(0, ranks.size())
                .filter(rank -> hosts[2 * rank] == own[0] && hosts[2 * rank + 1] == own[1])
                .findFirst();
        return comm.split(taking ? firstOnHost : OptionalInt.empty(), key);
    }

    Optional<Communicator> create(Group group) {
        requirePart("create", group);
        OptionalInt place = group.rank();
        return comm.split(
                place.isEmpty() ? place : comm.isInter() ? OptionalInt.of(0) : group.translate(0, comm.group()),
                place.orElse(0));
    }

    Optional<Communicator> createAmong(Group group, int tag) {
        state.check(() -> state.requireOneGroup("createAmong"));
        requirePart("createAmong", group);
        return group.rank().isEmpty() ? Optional.empty() : Optional.of(found(group, state.team.context() + " " + tag));
    }

    Communicator merge(boolean high) {
        if (!comm.isInter()) {
            throw state.refusal(ErrorClass.COMMUNICATOR, "merge needs an intercommunicator");
        }
        long[] all = tell("merge", high ? 1 : 0, 0);
        boolean swapped = all[COLOR] > all[all.length - FIELDS + COLOR];
        Team merged = Teams.between(
                        state.team.withContext(all[CONTEXT]), state.peers.members(), state.teams.isLow() != swapped)
                .whole();
        return offspring(Teams.of(merged));
    }

    Similarity compare(Communicator other) {
        if (comm.equals(other)) {
            return Similarity.IDENTICAL;
        }
        return Collections.max(List.of(
                comm.isInter() == other.isInter() ? Similarity.CONGRUENT : Similarity.UNEQUAL,
                comm.group().compare(other.group()),
                comm.remoteGroup().compare(other.remoteGroup())));
    }

    /** Makes a communicator of ranks that have none in common. They meet in a context that follows from a label. */
    Communicator found(Group group, String label) {
        long[] identities =
                Arrays.stream(group.members).mapToLong(caller.rank::identityOf).toArray();
        UUID digest = UUID.nameUUIDFromBytes((label + Arrays.toString(identities)).getBytes(StandardCharsets.UTF_8));
        try (Communicator meeting = offspring(Teams.of(teamOf(
                group.members,
                (digest.getMostSignificantBits() ^ digest.getLeastSignificantBits()) * Team.CONTEXTS)))) {
            return meeting.duplicate();
        }
    }

    Communicator offspring(Teams members) {
        Communicator made = new Communicator(caller, members);
        made.state.errorHandler = state.errorHandler;
        return made;
    }

    Team teamOf(int[] members, long context) {
        return new Team(
                caller.rank,
                members,
                new Group(members, caller.rank.job().rank()).rank().orElseThrow(),
                context);
    }

    private long[] tell(String call, long color, long key) {
        long[] all = new long[FIELDS * state.teams.whole().size()];
        everyone(call).allGather(Buf.of(new long[] {color, key, caller.allocateContext()}), Buf.of(all));
        return all;
    }

    private Communicator everyone(String call) {
        state.check(() -> state.requireOpen(call));
        return state.union == null ? comm : state.union;
    }

    private boolean isLocal(int memberOfWhole) {
        int member = memberOfWhole - (state.teams.whole().rank() - comm.rank());
        return member >= 0 && member < comm.size();
    }

    private void requirePart(String call, Group group) {
        Group strangers = group.difference(comm.group());
        if (strangers.size() > 0) {
            throw state.refusal(
                    ErrorClass.GROUP,
                    call + " with the ranks " + strangers + " of the job, which are not in the communicator");
        }
    }
}
