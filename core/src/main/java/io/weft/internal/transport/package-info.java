/**
 * The contract between a transport and the protocols above it: frames that arrive reliably and in order, back-pressure
 * as a return value, and optional direct access to memory. Uses the base and memory floors.
 */
@NullMarked
package io.weft.internal.transport;

import org.jspecify.annotations.NullMarked;
