/** Internal. The element-wise functions of JavaScript, and of Vega's expressions, that differ from those of SQL. */
@NullMarked
package dev.mullion.engine.scalar.ecma;

import org.jspecify.annotations.NullMarked;
