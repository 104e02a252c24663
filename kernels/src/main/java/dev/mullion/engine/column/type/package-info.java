/** Internal: the types of columns and expressions. */
@NullMarked
package dev.mullion.engine.column.type;

import org.jspecify.annotations.NullMarked;
