/** Internal: runs a plan on one push of rows after another, with a state by partition that can be written out. */
@NullMarked
package dev.mullion.engine.stream;

import org.jspecify.annotations.NullMarked;
