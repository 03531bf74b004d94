/** UCP's contexts, workers, endpoints and memory. */
@NullMarked
package org.openucx.jucx.ucp;

import org.jspecify.annotations.NullMarked;
