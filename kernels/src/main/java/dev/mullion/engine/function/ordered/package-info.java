/** Calls that see a frame's rows in an order of their own, or each value once. */
@NullMarked
package dev.mullion.engine.function.ordered;

import org.jspecify.annotations.NullMarked;
