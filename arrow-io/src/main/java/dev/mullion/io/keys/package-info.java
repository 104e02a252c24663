/** Internal. Text that a file stores in a dictionary, kept so for a run while the result has it as plain text. */
@NullMarked
package dev.mullion.io.keys;

import org.jspecify.annotations.NullMarked;
