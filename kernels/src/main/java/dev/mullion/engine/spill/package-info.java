/** Internal: runs a plan on batches within a memory limit, in memory if they fit and otherwise in pieces on disk. */
@NullMarked
package dev.mullion.engine.spill;

import org.jspecify.annotations.NullMarked;
