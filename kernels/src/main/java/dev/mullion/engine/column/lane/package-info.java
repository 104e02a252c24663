/** Internal: the form in which kernels see values: arrays of longs with a validity byte a row. */
@NullMarked
package dev.mullion.engine.column.lane;

import org.jspecify.annotations.NullMarked;
