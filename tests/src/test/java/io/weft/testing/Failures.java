package io.weft.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.util.Arrays;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Assertions on Weft's errors. */
public final class Failures {
    private Failures() {}

    /** Checks that a call throws an error of a class, whose message has all the given phrases. */
    public static void assertFails(ErrorClass expected, ThrowingCallable call, String phrase, String... more) {
        assertThatThrownBy(call).isInstanceOfSatisfying(WeftException.class, error -> {
            assertThat(error.errorClass()).as(error.getMessage()).isEqualTo(expected);
            assertThat(error).hasMessageContaining(phrase);
            Arrays.stream(more).forEach(assertThat(error)::hasMessageContaining);
        });
    }
}
