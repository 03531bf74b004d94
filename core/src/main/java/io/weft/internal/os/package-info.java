/** The Linux calls that make Weft faster. Each is bound on first use, and Weft runs without all of them. */
@NullMarked
package io.weft.internal.os;

import org.jspecify.annotations.NullMarked;
