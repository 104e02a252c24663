/** Internal: the functions of dates, times and intervals. */
@NullMarked
package dev.mullion.engine.scalar.time;

import org.jspecify.annotations.NullMarked;
