package io.weft.c.shmem;

import io.weft.c.World;

/** An error in a routine. OpenSHMEM has no handlers, so it ends the job. */
final class RoutineFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String routine;

    private RoutineFailure(String routine, Throwable cause) {
        super(
                cause.getClass().getName().startsWith("io.weft.") ? cause.getMessage() : cause.toString(),
                cause,
                false,
                false);
        this.routine = routine;
    }

    /** It does not return. */
    static long endJob(String routine, Throwable cause) {
        World.fail(new RoutineFailure(routine, cause));
        return 0;
    }

    @Override
    @SuppressWarnings("OverrideThrowableToString") // The launcher repeats this, and the message has been printed.
    public String toString() {
        return "an error in " + routine;
    }
}
