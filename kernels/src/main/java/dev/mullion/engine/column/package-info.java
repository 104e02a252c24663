/** Internal: Arrow vectors to and from primitive arrays. */
@NullMarked
package dev.mullion.engine.column;

import org.jspecify.annotations.NullMarked;
