/** Internal: workers, cancellation and scratch memory. */
@NullMarked
package dev.mullion.engine.runtime;

import org.jspecify.annotations.NullMarked;
