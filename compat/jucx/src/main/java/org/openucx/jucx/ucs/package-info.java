/** The constants that all of UCX shares. */
@NullMarked
package org.openucx.jucx.ucs;

import org.jspecify.annotations.NullMarked;
