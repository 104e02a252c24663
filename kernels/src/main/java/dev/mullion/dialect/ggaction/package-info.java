/** Internal. The arguments of ggaction's {@code createWindowData} to the request model. */
@NullMarked
package dev.mullion.dialect.ggaction;

import org.jspecify.annotations.NullMarked;
