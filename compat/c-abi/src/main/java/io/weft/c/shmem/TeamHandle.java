package io.weft.c.shmem;

import io.weft.shmem.Team;

/** A {@code shmem_team_t}. */
final class TeamHandle {
    static final long INVALID = 0;
    static final long WORLD = 1;
    static final long SHARED = 2;

    final long number;
    final Team team;

    /** What the program has configured. Weft has no limit. */
    final int contexts;

    TeamHandle(long number, Team team, int contexts) {
        this.number = number;
        this.team = team;
        this.contexts = contexts;
    }

    static TeamHandle of(long number) {
        Pe self = Pe.current();
        TeamHandle handle = number == WORLD ? self.world : self.teams.get(number);
        if (handle == null) {
            throw self.error(
                    number == INVALID ? "the team is SHMEM_TEAM_INVALID" : "the team has been destroyed, or is none");
        }
        return handle;
    }

    /** Returns the handle of a new team. */
    static long add(Team team, int contexts) {
        long number = Pe.current().lastTeam.incrementAndGet();
        Pe.current().teams.put(number, new TeamHandle(number, team, contexts));
        return number;
    }
}
