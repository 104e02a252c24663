/** Internal. The {@code windows} of a Pulse request to the request model. */
@NullMarked
package dev.mullion.dialect.pulse;

import org.jspecify.annotations.NullMarked;
