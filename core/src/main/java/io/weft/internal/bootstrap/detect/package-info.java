/**
 * Finds out what has started this process. It is the only package that knows every kind of job.
 */
@NullMarked
package io.weft.internal.bootstrap.detect;

import org.jspecify.annotations.NullMarked;
