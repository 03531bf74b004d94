/** The fast path for a team whose members share memory: they post to a board and read it, and send no messages. */
@NullMarked
package io.weft.collective.board;

import org.jspecify.annotations.NullMarked;
