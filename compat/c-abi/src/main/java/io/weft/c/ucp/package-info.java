/** The functions of {@code libucp}. They read C's arguments, and leave the rest to {@code io.weft.internal.ucp}. */
@NullMarked
package io.weft.c.ucp;

import org.jspecify.annotations.NullMarked;
