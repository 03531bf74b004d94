/** Turns a program's objects into messages and back. */
@NullMarked
package io.weft.internal.serialization;

import org.jspecify.annotations.NullMarked;
