/** Internal: sort keys, partitioning, sorting and peer groups. */
@NullMarked
package dev.mullion.engine.order;

import org.jspecify.annotations.NullMarked;
