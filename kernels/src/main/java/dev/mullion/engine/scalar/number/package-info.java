/** Internal: arithmetic and the functions of numbers. */
@NullMarked
package dev.mullion.engine.scalar.number;

import org.jspecify.annotations.NullMarked;
