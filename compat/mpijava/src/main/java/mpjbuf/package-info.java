/** The buffer that programs for MPJ Express pack data into. */
@NullMarked
package mpjbuf;

import org.jspecify.annotations.NullMarked;
