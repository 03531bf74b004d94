/** How a program describes its data: buffers, their element types, and reductions. It uses only the lowest layer. */
@NullMarked
package io.weft.memory;

import org.jspecify.annotations.NullMarked;
