/** Turns what the user named, be it a source file, a jar, a class or a command, into the command line of a rank. */
@NullMarked
package io.weft.cli.program;

import org.jspecify.annotations.NullMarked;
