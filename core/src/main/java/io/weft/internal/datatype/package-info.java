/** How bytes are copied to and from each kind of storage, including that whose bytes do not lie side by side. */
@NullMarked
package io.weft.internal.datatype;

import org.jspecify.annotations.NullMarked;
