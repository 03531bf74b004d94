/** How a program describes its data: buffers, their element types, and reductions. Uses only the base floor. */
@NullMarked
package io.weft.memory;

import org.jspecify.annotations.NullMarked;
