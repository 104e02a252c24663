/** Internal: typed expressions, and the element-wise functions in them. */
@NullMarked
package dev.mullion.engine.scalar;

import org.jspecify.annotations.NullMarked;
