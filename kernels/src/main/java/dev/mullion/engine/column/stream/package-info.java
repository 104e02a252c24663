/** Internal: batches from and to Arrow's readers. */
@NullMarked
package dev.mullion.engine.column.stream;

import org.jspecify.annotations.NullMarked;
