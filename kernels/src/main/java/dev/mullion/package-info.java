/** The entry points: {@link dev.mullion.Mullion}, {@link dev.mullion.WindowPlan} and {@link dev.mullion.WindowIndex}. */
@NullMarked
package dev.mullion;

import org.jspecify.annotations.NullMarked;
