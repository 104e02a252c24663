/** Internal. Runs a plan on batches within a memory limit: in memory if they fit, or else in pieces on disk. */
@NullMarked
package dev.mullion.engine.spill;

import org.jspecify.annotations.NullMarked;
