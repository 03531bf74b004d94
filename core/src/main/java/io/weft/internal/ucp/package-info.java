/**
 * UCP's rules on top of the messaging library, for the bindings {@code libucp} and JUCX: status codes, requests, native addresses, packed
 * addresses and keys, memory that belongs to a context, and the wake-up descriptor. It is exported only to JUCX.
 */
@NullMarked
package io.weft.internal.ucp;

import org.jspecify.annotations.NullMarked;
