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
import org.jspecify.annotations.Nullable;

/** The layer of {@link Communicator} that makes others from its ranks. */
abstract sealed class ConstructorCalls extends Shortcuts permits TopologyCalls {
    private static final int COLOR = 0;
    private static final int KEY = 1;
    private static final int CONTEXT = 2;
    private static final int FIELDS = 3;
    private static final long NO_COLOR = Long.MIN_VALUE;

    Attributes attributes = new Attributes();

    /** Both groups as one, if there are two. */
    final @Nullable Communicator union;

    ConstructorCalls(RankState caller, Teams teams) {
        super(caller, teams);
        this.union = teams.isInter() ? new Communicator(caller, Teams.of(teams.whole())) : null;
    }

    /** Returns the values that are kept on the communicator. They are disposed of when it is closed. */
    public Attributes attributes() {
        return attributes;
    }

    /** Makes a communicator of the same ranks and topology, with copies of the attributes. This is a collective call. */
    public Communicator duplicate() {
        return duplicateAsync().result();
    }

    /** Starts a {@link #duplicate}. */
    public ResultRequest<Communicator> duplicateAsync() {
        long[] context = {caller.allocateContext()};
        Request agreement = everyone("duplicate").async(all -> all.broadcast(Buf.of(context), 0));
        Attributes copies = attributes.copy();
        return new ResultRequest<>(agreement, _ -> {
            Communicator duplicate = offspring(teams.withContext(context[0]));
            duplicate.topology = topology;
            duplicate.attributes = copies;
            return duplicate;
        });
    }

    /**
     * Makes one communicator for each color, and returns this rank's. Its ranks are ordered by key, and then as they are
     * here. This is a collective call.
     */
    public Communicator split(int color, int key) {
        return split(OptionalInt.of(color), key)
                .orElseThrow(() -> refusal(
                        ErrorClass.ARGUMENT, "split with color " + color + ", which the other group does not have"));
    }

    /** Is {@link #split(int, int)} in which a rank with no color gets nothing, as does one whose color the other group lacks. */
    public Optional<Communicator> split(OptionalInt color, int key) {
        long own = color.isPresent() ? color.getAsInt() : NO_COLOR;
        long[] all = tell("split", own, key);
        int[] chosen = IntStream.range(0, teams.whole().size())
                .filter(member -> all[FIELDS * member + COLOR] == own)
                .boxed()
                .sorted(Comparator.comparingLong(member -> all[FIELDS * member + KEY]))
                .mapToInt(member -> member)
                .toArray();
        int[] local = Arrays.stream(chosen)
                .filter(this::isLocal)
                .map(teams.whole()::jobRankOf)
                .toArray();
        int[] remote = Arrays.stream(chosen)
                .filter(member -> !isLocal(member))
                .map(teams.whole()::jobRankOf)
                .toArray();
        if (color.isEmpty() || (isInter() && remote.length == 0)) {
            return Optional.empty();
        }
        Team made = teamOf(local, all[FIELDS * chosen[0] + CONTEXT]);
        return Optional.of(offspring(isInter() ? Teams.between(made, remote, teams.isLow()) : Teams.of(made)));
    }

    /** Splits the ranks by their machine, on which they can share memory: MPI's split-type. */
    public Optional<Communicator> splitByHost(boolean taking, int key) {
        ObjectCalls ranks = everyone("splitByHost");
        UUID host = UUID.nameUUIDFromBytes(Mpi.hostName().getBytes(StandardCharsets.UTF_8));
        long[] own = {host.getMostSignificantBits(), host.getLeastSignificantBits()};
        long[] hosts = new long[own.length * ranks.size()];
        ranks.allGather(Buf.of(own), Buf.of(hosts));
        OptionalInt firstOnHost = IntStream.range(0, ranks.size())
                .filter(rank -> hosts[2 * rank] == own[0] && hosts[2 * rank + 1] == own[1])
                .findFirst();
        return split(taking ? firstOnHost : OptionalInt.empty(), key);
    }

    /**
     * Makes a communicator of a part of this rank's group. This is a collective call of all ranks, which may give
     * different groups that have no rank in common. A rank that is not in its group gets nothing.
     */
    public Optional<Communicator> create(Group group) {
        requirePart("create", group);
        OptionalInt place = group.rank();
        return split(
                place.isEmpty() ? place : isInter() ? OptionalInt.of(0) : group.translate(0, group()), place.orElse(0));
    }

    /** Is {@link #create} that only the ranks of the group call. The tag tells apart calls of several threads. */
    public Optional<Communicator> createAmong(Group group, int tag) {
        check(() -> requireOneGroup("createAmong"));
        requirePart("createAmong", group);
        return group.rank().isEmpty() ? Optional.empty() : Optional.of(found(group, team.context() + " " + tag));
    }

    /**
     * Makes one group of the two of an intercommunicator. This is a collective call.
     *
     * @param high whether this rank's group comes second, if the other says the opposite
     */
    public Communicator merge(boolean high) {
        if (!isInter()) {
            throw refusal(ErrorClass.COMMUNICATOR, "merge needs an intercommunicator");
        }
        long[] all = tell("merge", high ? 1 : 0, 0);
        boolean swapped = all[COLOR] > all[all.length - FIELDS + COLOR];
        Team merged = Teams.between(team.withContext(all[CONTEXT]), peers.members(), teams.isLow() != swapped)
                .whole();
        return offspring(Teams.of(merged));
    }

    /** Compares two communicators by their ranks. */
    public Similarity compare(Communicator other) {
        if (equals(other)) {
            return Similarity.IDENTICAL;
        }
        return Collections.max(List.of(
                isInter() == other.isInter() ? Similarity.CONGRUENT : Similarity.UNEQUAL,
                group().compare(other.group()),
                remoteGroup().compare(other.remoteGroup())));
    }

    /** Makes a communicator of ranks that have none in common. They meet in a context that follows from a label. */
    final Communicator found(Group group, String label) {
        long[] identities =
                Arrays.stream(group.members).mapToLong(caller.rank::identityOf).toArray();
        UUID digest = UUID.nameUUIDFromBytes((label + Arrays.toString(identities)).getBytes(StandardCharsets.UTF_8));
        try (Communicator meeting = offspring(Teams.of(teamOf(
                group.members,
                (digest.getMostSignificantBits() ^ digest.getLeastSignificantBits()) * Team.CONTEXTS)))) {
            return meeting.duplicate();
        }
    }

    final Communicator offspring(Teams members) {
        Communicator made = new Communicator(caller, members);
        made.errorHandler = errorHandler;
        return made;
    }

    final Team teamOf(int[] members, long context) {
        return new Team(
                caller.rank,
                members,
                new Group(members, caller.rank.job().rank()).rank().orElseThrow(),
                context);
    }

    private long[] tell(String call, long color, long key) {
        long[] all = new long[FIELDS * teams.whole().size()];
        everyone(call).allGather(Buf.of(new long[] {color, key, caller.allocateContext()}), Buf.of(all));
        return all;
    }

    private ObjectCalls everyone(String call) {
        check(() -> requireOpen(call));
        return union == null ? this : union;
    }

    private boolean isLocal(int memberOfWhole) {
        int member = memberOfWhole - (teams.whole().rank() - rank());
        return member >= 0 && member < size();
    }

    private void requirePart(String call, Group group) {
        Group strangers = group.difference(group());
        if (strangers.size() > 0) {
            throw refusal(
                    ErrorClass.GROUP,
                    call + " with the ranks " + strangers + " of the job, which are not in the communicator");
        }
    }
}
