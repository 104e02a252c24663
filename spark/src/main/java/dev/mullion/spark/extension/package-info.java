/**
 * Internal: the operator that takes the place of Spark's sort and window. {@code WindowStrategy} plans it where
 * {@code Translator} can make a request that gives Spark's answers, and {@code WindowRdd} hands back to Spark the tasks
 * whose values would not.
 */
@NullMarked
package dev.mullion.spark.extension;

import org.jspecify.annotations.NullMarked;
