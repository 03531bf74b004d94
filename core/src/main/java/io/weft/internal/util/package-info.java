/** The lowest floor: waiting, logging and small structures. Uses only the exceptions. */
@NullMarked
package io.weft.internal.util;

import org.jspecify.annotations.NullMarked;
