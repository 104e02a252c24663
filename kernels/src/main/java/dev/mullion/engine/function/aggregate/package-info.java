/** Internal: aggregates whose partial results combine, and the kernel that gives them every frame. */
@NullMarked
package dev.mullion.engine.function.aggregate;

import org.jspecify.annotations.NullMarked;
