/** Internal. Loops with a Vector API twin, which is used if the JVM has the module. */
@NullMarked
package dev.mullion.engine.simd;

import org.jspecify.annotations.NullMarked;
