/** Internal: the numbering of distinct values, and dictionaries that change between batches. */
@NullMarked
package dev.mullion.engine.column.dictionary;

import org.jspecify.annotations.NullMarked;
