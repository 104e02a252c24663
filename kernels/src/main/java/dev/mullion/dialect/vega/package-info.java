/** Internal. The transforms and expressions of Vega and Vega-Lite to the request model. */
@NullMarked
package dev.mullion.dialect.vega;

import org.jspecify.annotations.NullMarked;
