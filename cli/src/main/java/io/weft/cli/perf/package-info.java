/** The measurements of {@code weft perf}. They use only the exported messaging library. */
@NullMarked
package io.weft.cli.perf;

import org.jspecify.annotations.NullMarked;
