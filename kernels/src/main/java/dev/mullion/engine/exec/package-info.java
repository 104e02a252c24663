/** Internal: runs the stages of a plan on a table in memory. */
@NullMarked
package dev.mullion.engine.exec;

import org.jspecify.annotations.NullMarked;
