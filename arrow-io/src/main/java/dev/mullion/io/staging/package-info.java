/** Internal. Files that appear whole or not at all. */
@NullMarked
package dev.mullion.io.staging;

import org.jspecify.annotations.NullMarked;
