/** The exceptions that every part of Weft throws. Uses nothing else of Weft. */
@NullMarked
package io.weft;

import org.jspecify.annotations.NullMarked;
