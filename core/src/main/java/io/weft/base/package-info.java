/** The lowest floor: waiting, logging and small structures. Uses only the exceptions. */
@NullMarked
package io.weft.base;

import org.jspecify.annotations.NullMarked;
