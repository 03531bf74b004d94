package io.weft.c.shmem;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.weft.shmem.Context;
import io.weft.shmem.SymmetricBytes;
import io.weft.shmem.Team;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A {@code shmem_ctx_t}. */
final class ContextHandle {
    static final long INVALID = 0;
    static final long DEFAULT = 1;

    final Context context;
    final TeamHandle team;

    /** The C side's {@code struct weft_shmem_ctx}: the number of PEs, and the number that each has in the world. */
    private final MemorySegment members;

    ContextHandle(Context context, TeamHandle team, Team world) {
        this.context = context;
        this.team = team;
        int size = team.team.size();
        this.members = Arena.ofAuto().allocate(JAVA_INT, 1L + size);
        members.setAtIndex(JAVA_INT, 0, size);
        for (int pe = 0; pe < size; pe++) {
            members.setAtIndex(JAVA_INT, 1L + pe, team.team.translate(pe, world).orElseThrow());
        }
    }

    static ContextHandle of(long number) {
        Pe self = Pe.current();
        ContextHandle handle = number == DEFAULT ? self.defaultContext : self.contexts.get(number);
        if (handle == null) {
            throw self.error(
                    number == INVALID
                            ? "the context is SHMEM_CTX_INVALID"
                            : "the context has been destroyed, or is none");
        }
        return handle;
    }

    /** Returns the handle, unless this is the default context. */
    long address() {
        return members.address();
    }

    /** Returns some symmetric bytes for an access to a PE in this context. */
    SymmetricBytes target(long address, long bytes, int pe) {
        Pe self = Pe.current();
        if (pe < 0 || pe >= team.team.size()) {
            throw self.error("there is no PE " + pe + ": the team has PEs 0 to " + (team.team.size() - 1));
        }
        SymmetricObject object = self.memory.holding(address, bytes);
        long _ = object.map(self, members.getAtIndex(JAVA_INT, 1L + pe));
        return object.array.slice(address - object.start, bytes).in(context);
    }
}
