/** Internal: conversions between types. */
@NullMarked
package dev.mullion.engine.scalar.cast;

import org.jspecify.annotations.NullMarked;
