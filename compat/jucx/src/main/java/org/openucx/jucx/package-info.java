/** The API of JUCX, UCX's Java binding, on Weft's messaging library. Start with {@link org.openucx.jucx.ucp.UcpContext}. */
@NullMarked
package org.openucx.jucx;

import org.jspecify.annotations.NullMarked;
