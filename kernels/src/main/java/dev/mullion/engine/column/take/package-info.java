/** Internal: new columns from chosen rows or parts of others. */
@NullMarked
package dev.mullion.engine.column.take;

import org.jspecify.annotations.NullMarked;
