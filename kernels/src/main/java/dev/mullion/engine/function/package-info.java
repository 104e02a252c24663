/** Internal: the window functions, each with its kernel, and their registry. */
@NullMarked
package dev.mullion.engine.function;

import org.jspecify.annotations.NullMarked;
