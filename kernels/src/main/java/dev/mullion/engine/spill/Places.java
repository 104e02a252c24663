package dev.mullion.engine.spill;

import dev.mullion.engine.exec.Sheet;
import dev.mullion.model.DataException;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Restates errors that name a row of a piece of a table as errors about the whole table. */
final class Places {
    private static final Pattern ROW = Pattern.compile("(column \".*\", row )(\\d+)", Pattern.DOTALL);

    private Places() {}

    /** @param rowInWhole from a row of the piece, both counted from 0 */
    static DataException renumbered(DataException error, LongUnaryOperator rowInWhole) {
        return restated(
                error, place -> place.group(1) + (rowInWhole.applyAsLong(Long.parseLong(place.group(2)) - 1) + 1));
    }

    static DataException afterSelection(DataException error) {
        return restated(error, place -> place.group() + Sheet.AFTER_SELECTION);
    }

    private static DataException restated(DataException error, Function<Matcher, String> rewrite) {
        Matcher place = ROW.matcher(error.place().orElse(""));
        return place.matches()
                ? new DataException(
                        error.reason(), rewrite.apply(place), error.code().orElse(null))
                : error;
    }
}
