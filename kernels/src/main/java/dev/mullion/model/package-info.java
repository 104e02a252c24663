/**
 * Requests as immutable values, the options of a run, and the exceptions. The interfaces that describe a request are
 * made by their factories and are not for implementing.
 */
@NullMarked
package dev.mullion.model;

import org.jspecify.annotations.NullMarked;
