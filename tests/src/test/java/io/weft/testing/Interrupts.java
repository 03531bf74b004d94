package io.weft.testing;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Interrupts calls. */
public final class Interrupts {
    private Interrupts() {}

    /** Asserts that an interrupt ends a call that nothing else would end, and stays set. It then clears the flag. */
    public static void assertInterrupted(ThrowingCallable call, String... phrases) {
        CompletableFuture.delayedExecutor(5, TimeUnit.MILLISECONDS).execute(Thread.currentThread()::interrupt);
        assertFails(ErrorClass.INTERRUPTED, call, "interrupted", phrases);
        assertThat(Thread.interrupted()).isTrue();
    }
}
