/** Internal. Many files as one table: which they are, what their folders say, and how their columns match. */
@NullMarked
package dev.mullion.io.folder;

import org.jspecify.annotations.NullMarked;
