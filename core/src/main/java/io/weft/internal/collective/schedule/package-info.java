/** Teams, and the schedules of sends, receives and local steps that collectives are written as. */
@NullMarked
package io.weft.internal.collective.schedule;

import org.jspecify.annotations.NullMarked;
