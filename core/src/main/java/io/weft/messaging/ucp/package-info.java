/**
 * UCP's rules on top of the messaging library, for the bindings {@code libucp} and JUCX: status codes, requests, native addresses, packed
 * addresses and keys, memory that belongs to a context, and the wake-up descriptor. It is not exported.
 */
@NullMarked
package io.weft.messaging.ucp;

import org.jspecify.annotations.NullMarked;
