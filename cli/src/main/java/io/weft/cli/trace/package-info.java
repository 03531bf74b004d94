/** Turns the ranks' flight recordings into a page, or into Perfetto's JSON. */
@NullMarked
package io.weft.cli.trace;

import org.jspecify.annotations.NullMarked;
