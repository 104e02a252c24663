/** Internal: the window operator, which can stop at any row and go on from a state, and the programs that it runs. */
@NullMarked
package dev.mullion.engine.window;

import org.jspecify.annotations.NullMarked;
