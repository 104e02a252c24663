/** Internal. Reads the requests that are written as JSON or as JavaScript literals. */
@NullMarked
package dev.mullion.dialect.json;

import org.jspecify.annotations.NullMarked;
