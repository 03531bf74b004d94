/**
 * Ranks that another launcher starts, such as {@code srun} or Hydra, through PMI-1 or PMIx. Uses the parent package.
 */
@NullMarked
package io.weft.internal.bootstrap.pmi;

import org.jspecify.annotations.NullMarked;
