/** Internal: tiles of sorted rows, and the bounds of frames in them. */
@NullMarked
package dev.mullion.engine.frame;

import org.jspecify.annotations.NullMarked;
