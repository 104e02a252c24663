/** Internal. JSON rows in and out. A file is read twice: once to find its columns' types, and once to fill them. */
@NullMarked
package dev.mullion.io.json;

import org.jspecify.annotations.NullMarked;
