package io.weft.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Repeats an {@link MpiTest}, or all those of a class, for each of several transports. */
@Documented
@Inherited
@Target({ElementType.METHOD, ElementType.TYPE})
@Retention(RetentionPolicy.RUNTIME)
public @interface MpiTransports {
    /** A JUnit configuration parameter whose value, such as {@code rc tcp}, overrides the values of every annotation. */
    String PARAMETER = "io.weft.junit.transports";

    /** Values of the setting {@code tls}, such as {@code local}, {@code shm} and {@code tcp}. */
    String[] value();
}
