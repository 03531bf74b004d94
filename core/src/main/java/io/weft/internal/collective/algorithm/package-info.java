/** The algorithms of the collectives. Each writes a schedule, works for any number of ranks, and keeps rank order. */
@NullMarked
package io.weft.internal.collective.algorithm;

import org.jspecify.annotations.NullMarked;
