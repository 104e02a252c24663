package dev.mullion.spark.extension;

import org.apache.spark.sql.catalyst.expressions.Expression;

/** Why a window stays with Spark. */
final class Unsupported extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unsupported(Expression cause, String reason) {
        super(cause.sql() + " " + reason, null, false, false);
    }
}
