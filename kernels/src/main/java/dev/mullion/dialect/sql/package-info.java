/** Internal. SQL text to the request model. Other dialects borrow the lexer and the expression parser. */
@NullMarked
package dev.mullion.dialect.sql;

import org.jspecify.annotations.NullMarked;
