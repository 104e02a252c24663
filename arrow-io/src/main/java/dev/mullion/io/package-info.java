/** Reads and writes tables as Arrow IPC files, Arrow IPC streams and CSV. Start at {@link dev.mullion.io.ArrowFiles}. */
@NullMarked
package dev.mullion.io;

import org.jspecify.annotations.NullMarked;
