/** Internal. What the translations of all dialects need: the input's columns, their types, and short ways to make nodes. */
@NullMarked
package dev.mullion.dialect.common;

import org.jspecify.annotations.NullMarked;
