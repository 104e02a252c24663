/** Internal: aggregates that need every value of a frame, such as quantiles, modes and lists. */
@NullMarked
package dev.mullion.engine.function.holistic;

import org.jspecify.annotations.NullMarked;
