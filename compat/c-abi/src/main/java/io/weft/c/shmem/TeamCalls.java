package io.weft.c.shmem;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.c.Cell;
import io.weft.shmem.Team;
import java.util.List;

/** Teams, active sets and contexts. */
final class TeamCalls {
    private static final int SUCCESS = 0;
    private static final int FAILURE = -1;
    private static final int NO_PE = -1;
    private static final long NUM_CONTEXTS = 1;

    /** A pointer to a {@code shmem_team_config_t}, and the mask of its fields that count. */
    record Config(long address, long mask) {
        boolean hasContexts() {
            return (mask & NUM_CONTEXTS) != 0;
        }

        boolean isValid() {
            return (mask & ~NUM_CONTEXTS) == 0 && (mask == 0 || address != 0);
        }

        int contexts() {
            return hasContexts() ? (int) Cell.ofInts(address).get() : 0;
        }
    }

    private TeamCalls() {}

    static int teamMyPe(long team) {
        return team == TeamHandle.INVALID ? NO_PE : TeamHandle.of(team).team.pe();
    }

    static int teamNPes(long team) {
        return team == TeamHandle.INVALID ? NO_PE : TeamHandle.of(team).team.size();
    }

    static int teamGetConfig(long team, long mask, long address) {
        Config config = new Config(address, mask);
        if (team == TeamHandle.INVALID || !config.isValid()) {
            return FAILURE;
        }
        if (config.hasContexts()) {
            Cell.ofInts(address).set(TeamHandle.of(team).contexts);
        }
        return SUCCESS;
    }

    static int teamTranslatePe(long from, int pe, long to) {
        return from == TeamHandle.INVALID || to == TeamHandle.INVALID
                ? NO_PE
                : TeamHandle.of(from).team.translate(pe, TeamHandle.of(to).team).orElse(NO_PE);
    }

    static int teamSplitStrided(long parent, int start, int stride, int size, Config config, Cell result) {
        result.set(TeamHandle.INVALID);
        if (parent == TeamHandle.INVALID || !config.isValid()) {
            return FAILURE;
        }
        Team whole = TeamHandle.of(parent).team;
        try {
            whole.splitStrided(start, stride, size)
                    .ifPresent(team -> result.set(TeamHandle.add(team, config.contexts())));
            return SUCCESS;
        } catch (WeftException e) {
            if (e.errorClass() != ErrorClass.ARGUMENT) {
                throw e;
            }
            return FAILURE;
        }
    }

    static int teamSplit2d(long parent, int width, Config rowConfig, Cell row, Config columnConfig, Cell column) {
        row.set(TeamHandle.INVALID);
        column.set(TeamHandle.INVALID);
        if (parent == TeamHandle.INVALID || width < 1 || !rowConfig.isValid() || !columnConfig.isValid()) {
            return FAILURE;
        }
        Team.Grid grid = TeamHandle.of(parent).team.splitGrid(width);
        row.set(TeamHandle.add(grid.row(), rowConfig.contexts()));
        column.set(TeamHandle.add(grid.column(), columnConfig.contexts()));
        return SUCCESS;
    }

    static void teamDestroy(long team) {
        if (team == TeamHandle.INVALID) {
            return;
        }
        Pe self = Pe.current();
        if (team == TeamHandle.WORLD || team == TeamHandle.SHARED) {
            throw self.error("a predefined team cannot be destroyed");
        }
        TeamHandle.of(team).team.close();
        self.teams.remove(team);
        self.contexts.values().removeIf(context -> context.team.number == team);
    }

    /** Returns the handle of a team, which the members make when they first use the set. */
    static long activeSet(int start, int logStride, int size) {
        Pe self = Pe.current();
        if (size > 1 && (logStride < 0 || logStride >= Integer.SIZE - 1)) {
            throw self.error("an active set cannot have a logPE_stride of " + logStride);
        }
        int stride = size > 1 ? 1 << logStride : 1;
        if (start == 0 && stride == 1 && size == self.shmem.size()) {
            return TeamHandle.WORLD;
        }
        List<Integer> set = List.of(start, stride, size);
        Long known = self.activeSets.get(set);
        if (known == null) {
            known = TeamHandle.add(self.shmem.world().subset(start, stride, size), 0);
            self.activeSets.put(set, known);
        }
        return known;
    }

    /** The options are promises of the program's, which Weft does not need. */
    static int teamCreateCtx(long team, long options, Cell result) {
        if (team == TeamHandle.INVALID) {
            result.set(ContextHandle.INVALID);
            return FAILURE;
        }
        Pe self = Pe.current();
        TeamHandle owner = TeamHandle.of(team);
        ContextHandle handle = new ContextHandle(owner.team.newContext(), owner, self.shmem.world());
        self.contexts.put(handle.address(), handle);
        result.set(handle.address());
        return SUCCESS;
    }

    static int ctxGetTeam(long context, Cell team) {
        team.set(context == ContextHandle.INVALID ? TeamHandle.INVALID : ContextHandle.of(context).team.number);
        return context == ContextHandle.INVALID ? FAILURE : SUCCESS;
    }

    static void ctxDestroy(long context) {
        if (context != ContextHandle.INVALID) {
            ContextHandle.of(context).context.close();
            Pe.current().contexts.remove(context);
        }
    }
}
