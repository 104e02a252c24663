/** Internal: sums and means, which are the exact value rounded once. */
@NullMarked
package dev.mullion.engine.function.sum;

import org.jspecify.annotations.NullMarked;
