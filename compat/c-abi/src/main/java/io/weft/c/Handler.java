package io.weft.c;

import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;

/** An error handler. */
final class Handler extends Handle {
    static final Handler FATAL = predefined(Abi.ERRORS_ARE_FATAL);
    static final Handler ABORT = predefined(Abi.ERRORS_ABORT);
    static final Handler RETURN = predefined(Abi.ERRORS_RETURN);

    private final long function;

    Handler(long function) {
        this.function = function;
    }

    private static Handler predefined(long constant) {
        Handler handler = new Handler(0);
        handler.define(constant);
        return handler;
    }

    static Handler of(long number) {
        return find(number, Handler.class, Abi.ERR_ERRHANDLER, "error handler");
    }

    boolean isFatal() {
        return equals(FATAL) || equals(ABORT);
    }

    /** Calls the program's function, if this has one. */
    void call(Holder subject, int code) {
        if (function == 0) {
            return;
        }
        long number = subject.retain();
        try (Arena arena = Arena.ofConfined()) {
            C.call(
                    function,
                    arena.allocateFrom(ValueLayout.JAVA_LONG, number).address(),
                    arena.allocateFrom(ValueLayout.JAVA_INT, code).address());
        } finally {
            subject.release();
        }
    }
}
