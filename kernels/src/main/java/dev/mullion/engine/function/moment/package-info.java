/** Internal: variances, covariances, higher moments and exponential weights. */
@NullMarked
package dev.mullion.engine.function.moment;

import org.jspecify.annotations.NullMarked;
