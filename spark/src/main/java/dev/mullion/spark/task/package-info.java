/** Internal: what a task needs to hand its rows to the engine and take them back. */
@NullMarked
package dev.mullion.spark.task;

import org.jspecify.annotations.NullMarked;
