package io.weft.junit;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

class MpiExtensionTest {
    /** Run by the tests below, and not by the build. */
    @SuppressWarnings("JUnitMalformedDeclaration")
    static class Specimens {
        @MpiTest(ranks = {1, 3})
        @MpiTransports({"local", "tcp"})
        void passes(Communicator world) {
            assertThat(world.allReduce(1, Op.SUM)).isEqualTo(world.size());
        }

        @MpiTest(ranks = 4)
        void failsOnOneRank(Communicator world) {
            assertThat(world.rank()).as("the rank's own words").isNotEqualTo(2);
            world.barrier();
        }

        @MpiTest(timeoutSeconds = 1)
        void deadlocks(Communicator world) {
            world.receiveInts(1 - world.rank(), 0);
        }

        @MpiTest(settings = "tsl=tcp")
        void hasAMisspeltSetting(Communicator world) {
            world.barrier();
        }
    }

    @Test
    void aTestRunsOnceForEachSizeAndTransport() {
        assertThat(run("passes")
                        .succeeded()
                        .map(event -> event.getTestDescriptor().getDisplayName()))
                .containsExactly("1 rank {tls=local}", "3 ranks {tls=local}", "1 rank {tls=tcp}", "3 ranks {tls=tcp}");
    }

    @Test
    void theFailureIsTheFailingRanksOwnAssertion() {
        Throwable failure = failureOf("failsOnOneRank");
        assertThat(failure).isInstanceOf(AssertionError.class).hasMessageContaining("the rank's own words");
        assertThat(failure.getSuppressed()).singleElement().asString().contains("on rank 2 of 4 ranks");
    }

    @Test
    void aDeadlockEndsWithTheStackOfEachRank() {
        Throwable failure = failureOf("deadlocks");
        assertThat(failure).isInstanceOf(TimeoutException.class).hasMessage("2 ranks did not end in 1 s");
        assertThat(failure.getSuppressed())
                .hasSize(2)
                .allSatisfy(rank -> assertThat(rank).hasStackTraceContaining("Specimens.deadlocks"));
    }

    @Test
    void aMisspeltSettingFailsTheTest() {
        assertThat(failureOf("hasAMisspeltSetting")).hasMessageContaining("there is no setting tsl");
    }

    private static Throwable failureOf(String method) {
        return run(method)
                .failed()
                .list()
                .getFirst()
                .getRequiredPayload(TestExecutionResult.class)
                .getThrowable()
                .orElseThrow();
    }

    private static Events run(String method) {
        return EngineTestKit.engine("junit-jupiter")
                .selectors(DiscoverySelectors.selectMethod(Specimens.class, method, Communicator.class))
                .execute()
                .testEvents();
    }
}
