/** The table of settings, and how their values are read from code, system properties and the environment. */
@NullMarked
package io.weft.internal.config;

import org.jspecify.annotations.NullMarked;
