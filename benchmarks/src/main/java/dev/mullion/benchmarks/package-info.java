/** JMH benchmarks, which {@code compare.py} gives their cases and tables. Internal: not part of the API. */
@NullMarked
package dev.mullion.benchmarks;

import org.jspecify.annotations.NullMarked;
