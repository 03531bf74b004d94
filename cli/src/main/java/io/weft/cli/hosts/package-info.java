/** Which hosts a job has, and which ranks go to each. It starts nothing. */
@NullMarked
package io.weft.cli.hosts;

import org.jspecify.annotations.NullMarked;
