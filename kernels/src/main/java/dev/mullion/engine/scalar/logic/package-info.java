/** Internal: comparisons, conditions and nulls. */
@NullMarked
package dev.mullion.engine.scalar.logic;

import org.jspecify.annotations.NullMarked;
