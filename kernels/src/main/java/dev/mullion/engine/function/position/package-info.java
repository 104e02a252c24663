/** Internal: functions of a row's place: rankings, shifts and the nth value of a frame. */
@NullMarked
package dev.mullion.engine.function.position;

import org.jspecify.annotations.NullMarked;
