/** Internal. Values as text, for CSV and the terminal. */
@NullMarked
package dev.mullion.io.text;

import org.jspecify.annotations.NullMarked;
