/** Internal. The command line. */
@NullMarked
package dev.mullion.cli;

import org.jspecify.annotations.NullMarked;
