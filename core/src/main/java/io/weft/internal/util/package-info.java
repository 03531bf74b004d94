/** The lowest layer: waiting, logging and small data structures. It uses only {@code os} and the exceptions. */
@NullMarked
package io.weft.internal.util;

import org.jspecify.annotations.NullMarked;
