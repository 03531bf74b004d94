/** Makes the parts of the archive that come from the commands' own options. */
@NullMarked
package io.weft.dist;

import org.jspecify.annotations.NullMarked;
