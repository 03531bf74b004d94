package io.weft.testing;

import static org.assertj.core.api.Assertions.assertThat;

/** What a command left behind. */
public record Outcome(int status, String output, String errors) {
    /** Checks that the status is 0, and returns the output. */
    public String succeeded() {
        assertThat(status)
                .as("status of a command that wrote:%n%s%s", output, errors)
                .isZero();
        return output;
    }

    /** Checks the status, and returns what went to standard error. */
    public String failedWith(int expected) {
        assertThat(status)
                .as("status of a command that wrote:%n%s%s", output, errors)
                .isEqualTo(expected);
        return errors;
    }
}
