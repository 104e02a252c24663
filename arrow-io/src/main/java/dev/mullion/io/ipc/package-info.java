/**
 * Internal. The Arrow IPC formats. Arrow Java's own readers trust their input, and its file classes lose dictionary
 * changes, so only its vectors and message classes are used.
 */
@NullMarked
package dev.mullion.io.ipc;

import org.jspecify.annotations.NullMarked;
