/** Internal. Tamr's {@code WINDOW} statements to the request model. */
@NullMarked
package dev.mullion.dialect.tamr;

import org.jspecify.annotations.NullMarked;
