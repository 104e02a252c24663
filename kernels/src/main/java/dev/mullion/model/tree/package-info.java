/** Internal: the records behind the model's interfaces. Dialects write them and the engine reads them. */
@NullMarked
package dev.mullion.model.tree;

import org.jspecify.annotations.NullMarked;
