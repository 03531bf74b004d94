/**
 * The common case of MPI's commonest calls, which the native API and the bindings try first. It uses the collectives, the tag layer and
 * the engine's lock.
 */
@NullMarked
package io.weft.internal.shortpath;

import org.jspecify.annotations.NullMarked;
