/** The {@code weft} command and its subcommands, which read flags and leave the work to the packages below. */
@NullMarked
package io.weft.cli;

import org.jspecify.annotations.NullMarked;
