/** A name that programs for MPJ Express import without using it. */
@NullMarked
package mpjdev.natmpjdev;

import org.jspecify.annotations.NullMarked;
