/** Internal. CSV in and out. A file is read twice: once to find its columns' types, and once to fill them. */
@NullMarked
package dev.mullion.io.csv;

import org.jspecify.annotations.NullMarked;
