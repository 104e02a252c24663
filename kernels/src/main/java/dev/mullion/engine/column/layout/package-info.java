/** Internal: how Arrow's buffers hold each type. */
@NullMarked
package dev.mullion.engine.column.layout;

import org.jspecify.annotations.NullMarked;
