/** Hashes and digests of values. */
@NullMarked
package dev.mullion.engine.scalar.hash;

import org.jspecify.annotations.NullMarked;
