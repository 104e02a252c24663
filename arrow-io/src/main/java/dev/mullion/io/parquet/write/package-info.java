/** Internal. Parquet out. */
@NullMarked
package dev.mullion.io.parquet.write;

import org.jspecify.annotations.NullMarked;
