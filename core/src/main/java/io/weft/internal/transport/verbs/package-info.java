/** The objects of libibverbs and librdmacm, with no protocol. One thread at a time uses a device and all that it has made. */
@NullMarked
package io.weft.internal.transport.verbs;

import org.jspecify.annotations.NullMarked;
