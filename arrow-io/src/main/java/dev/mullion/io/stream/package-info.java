/** Internal. The input of a stream: rows that are read as they arrive, and with the columns of earlier ones. */
@NullMarked
package dev.mullion.io.stream;

import org.jspecify.annotations.NullMarked;
