/** Internal: the functions of text. */
@NullMarked
package dev.mullion.engine.scalar.text;

import org.jspecify.annotations.NullMarked;
