package dev.mullion.io.csv;

import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** What a column's values say for its being dates or timestamps, and in which spelling. */
final class DateSurvey {
    private final @Nullable DateSpelling given;
    private List<DateSpelling> fitting;
    private long dateLike;
    private boolean times;
    private boolean nanoseconds;
    private @Nullable Boolean zoned;
    private @Nullable Doubt stranger;
    private @Nullable Doubt twoReadings;

    DateSurvey(@Nullable DateSpelling given) {
        this.given = given;
        this.fitting = DateSpelling.candidates(given);
    }

    void add(long line, String text) {
        DateSpelling.Moment first = null;
        if (stranger == null) {
            List<DateSpelling> still = new ArrayList<>(2);
            for (DateSpelling spelling : fitting) {
                DateSpelling.Moment moment = spelling.parse(text);
                if (moment != null) {
                    still.add(spelling);
                    if (first == null) {
                        first = moment;
                    } else if (twoReadings == null && !moment.equals(first)) {
                        twoReadings = new Doubt(
                                line,
                                text,
                                "could have its day or its month first; choose with --date-format "
                                        + still.get(0).pattern() + " or --date-format " + spelling.pattern());
                    }
                }
            }
            if (first == null) {
                stranger = new Doubt(line, text, whyNotDate());
            } else {
                fitting = still;
                note(line, text, first);
            }
        }
        dateLike += first != null || DateSpelling.resemblesDate(text) ? 1 : 0;
    }

    private void note(long line, String text, DateSpelling.Moment moment) {
        LocalTime time = moment.time();
        times |= time != null;
        nanoseconds |= time != null && time.getNano() % 1000 != 0;
        boolean hasOffset = moment.offset() != null;
        if (zoned != null && zoned != hasOffset) {
            stranger = new Doubt(
                    line,
                    text,
                    (hasOffset ? "has" : "lacks") + " a UTC offset, unlike the values above it; correct it");
        }
        zoned = hasOffset;
    }

    private String whyNotDate() {
        if (zoned != null) {
            return "is not a date like those above it (" + spelling().pattern() + "); correct it";
        }
        return given == null
                ? "is not a date in a known spelling; give its pattern with --date-format"
                : "does not fit --date-format; correct that";
    }

    boolean applies(long values) {
        return 2 * dateLike > values;
    }

    /** Whether every value has the user's own pattern, which makes dates even of digits such as 20240311. */
    boolean fitsGiven() {
        return stranger == null && spelling().isGiven();
    }

    @Nullable
    Doubt doubt() {
        return stranger != null ? stranger : fitting.size() > 1 && !spelling().isGiven() ? twoReadings : null;
    }

    DateSpelling spelling() {
        return fitting.get(0);
    }

    ArrowType type() {
        return times ? timestamp() : new ArrowType.Date(DateUnit.DAY);
    }

    ArrowType timestamp() {
        return new ArrowType.Timestamp(
                nanoseconds ? TimeUnit.NANOSECOND : TimeUnit.MICROSECOND, Boolean.TRUE.equals(zoned) ? "UTC" : null);
    }
}
