package dev.mullion.io.csv;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Looks in a float64 key for two spellings of one number, such as the versions 1.10 and 1.1, which become one key. */
final class KeySpellings {
    /** Bounds the memory. A column with more spellings than this holds measurements rather than labels. */
    private static final int MAX_SPELLINGS = 100_000;

    private final ColumnParser parser;
    private final Set<String> seen = new HashSet<>();
    private final Map<Double, String> firstSpellings = new HashMap<>();

    KeySpellings(ColumnParser parser) {
        this.parser = parser;
    }

    /** Reads the file again as far as it must, for at most one warning a key. */
    static List<String> warnings(List<KeySpellings> keys, Layout layout, String file) throws IOException {
        List<String> warnings = new ArrayList<>();
        List<KeySpellings> open = new ArrayList<>(keys);
        Rows rows = layout.rows();
        layout.header(rows);
        while (!open.isEmpty()) {
            Row row = rows.nextFilled();
            open.removeIf(key -> row == null || key.isSettledBy(row, file, warnings));
        }
        return warnings;
    }

    private boolean isSettledBy(Row row, String file, List<String> warnings) {
        String text = row.stripped(parser.position());
        String plain = seen.add(text) ? parser.notation().plain(text) : null;
        // Adding 0.0 turns -0.0 into 0.0, which it equals as a key.
        String earlier = plain == null ? null : firstSpellings.putIfAbsent(Double.parseDouble(plain) + 0.0, text);
        if (earlier != null) {
            String column = parser.field().getName();
            warnings.add(Refusals.warning(
                    file,
                    row.line(),
                    column,
                    Refusals.quote(text) + " and " + Refusals.quote(earlier)
                            + " are the same float64, and so one key; keep them apart with "
                            + Refusals.typesFlag(column, "text")));
        }
        return earlier != null || seen.size() >= MAX_SPELLINGS;
    }
}
