/** Turns a program's objects into messages and back. */
@NullMarked
package io.weft.job.objects;

import org.jspecify.annotations.NullMarked;
