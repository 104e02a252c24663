/** Internal. Parquet in: the format's own structures for footers and page headers, and decoders that fill Arrow buffers. */
@NullMarked
package dev.mullion.io.parquet.read;

import org.jspecify.annotations.NullMarked;
