/** Runs a {@link dev.mullion.WindowPlan} on a Spark {@code Dataset}. Start at {@link dev.mullion.spark.MullionSpark}. */
@NullMarked
package dev.mullion.spark;

import org.jspecify.annotations.NullMarked;
