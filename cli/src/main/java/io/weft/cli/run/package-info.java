/**
 * The command line of {@code weft run}, which takes the options of Open MPI's and Hydra's launchers. It is read without picocli, whose
 * start would be a fifth of a short job. Uses the packages {@code hosts}, {@code program} and {@code launch}.
 */
@NullMarked
package io.weft.cli.run;

import org.jspecify.annotations.NullMarked;
