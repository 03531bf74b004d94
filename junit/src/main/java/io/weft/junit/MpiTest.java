package io.weft.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Marks a test that runs as a job, once for each number of ranks. Every rank calls the method on the same test instance,
 * and gets its world as the {@link io.weft.mpi.Communicator} parameter, or its PE as the {@link io.weft.shmem.Shmem}
 * parameter, or both.
 *
 * {@snippet :
 * @MpiTest(ranks = {1, 3, 4})
 * void everyRankGetsTheSum(Communicator world) {
 *     assertEquals(world.size(), world.allReduce(1, Op.SUM));
 * }
 * }
 *
 * <p>The test fails with what the first rank to fail threw, and a suppressed note that names that rank. At the time
 * limit it fails with the stack of each rank.
 */
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@ExtendWith(MpiExtension.class)
public @interface MpiTest {
    /** The sizes of the jobs. */
    int[] ranks() default 2;

    /** Weft's settings for the jobs, each as {@code name=value}. */
    String[] settings() default {};

    /** How long one job may take, unless JUnit's {@code timeout.mode} is {@code disabled}. */
    int timeoutSeconds() default 60;
}
