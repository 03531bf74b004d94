/** The transport between ranks that are threads of one JVM, and from a rank to itself. */
@NullMarked
package io.weft.internal.transport.local;

import org.jspecify.annotations.NullMarked;
