/** Internal: binds a request to a schema, makes every check that needs no data, and lays out the stages. */
@NullMarked
package dev.mullion.engine.plan;

import org.jspecify.annotations.NullMarked;
