package io.weft.internal.collective.schedule;

/**
 * The members that one member exchanges blocks with. A negative number stands for nobody.
 *
 * @param opposed whether they come in pairs of opposite directions, as on a grid. What was sent one way arrives from the
 *     other, which matters where both of a pair are the same member.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Neighborhood(int[] sources, int[] destinations, boolean opposed) {}
