/** Internal: expressions that run from Arrow buffer to Arrow buffer, for rows that do not move. */
@NullMarked
package dev.mullion.engine.column.buffer;

import org.jspecify.annotations.NullMarked;
