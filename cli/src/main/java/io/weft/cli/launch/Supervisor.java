package io.weft.cli.launch;

import io.weft.internal.bootstrap.launcher.ControlMessage;

/**
 * Where a {@link NodeDaemon} sends its reports and requests: the launcher, or a daemon that forwards to it. It is
 * thread-safe.
 */
interface Supervisor {
    /** Passes on a message that has no reply. Those of one host arrive in their order. */
    void report(ControlMessage report);

    /** Waits for the reply, which may be a refusal. */
    ControlMessage request(ControlMessage request) throws InterruptedException;

    default void fail(int status, String message) {
        report(ControlMessage.of(ControlMessage.Kind.FAILED, 0, status, message));
    }
}
