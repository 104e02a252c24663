package dev.mullion.io.csv;

import dev.mullion.WindowPlan;
import java.nio.charset.Charset;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about a CSV file.
 *
 * @param plan the request that the table is read for, if known
 * @param csvOutput whether the plan's result is known to be written as CSV
 */
public record CsvSettings(
        @Nullable Character delimiter,
        boolean decimalComma,
        @Nullable DateSpelling dateFormat,
        int skipRows,
        Map<String, String> types,
        boolean escapeFormulas,
        @Nullable WindowPlan plan,
        boolean csvOutput,
        Charset encoding,
        int threads) {
    Notation notation() {
        return decimalComma ? Notation.COMMA : Notation.POINT;
    }
}
