/**
 * Internal. CSV in and out. A file is first surveyed, to cut it into chunks of whole records and to find its columns'
 * types. Each later reading takes the same chunks, and fills the columns.
 */
@NullMarked
package dev.mullion.io.csv;

import org.jspecify.annotations.NullMarked;
