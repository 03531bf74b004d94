/** Moves and reduces the bytes of any kind of buffer. The layers above see nothing but a {@code Span} of bytes. */
@NullMarked
package io.weft.internal.buffer;

import org.jspecify.annotations.NullMarked;
