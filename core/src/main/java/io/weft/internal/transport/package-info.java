/**
 * The contract between a transport and the protocols above it: frames that arrive reliably and in order, back-pressure
 * as a return value, and optional direct access to memory. It uses the layers below: buffers, settings, {@code os} and {@code util}.
 */
@NullMarked
package io.weft.internal.transport;

import org.jspecify.annotations.NullMarked;
