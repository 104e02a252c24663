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

    /** Counts a value that would change nothing else here. Any other is left for {@link #add}, and gives false. */
    boolean count(byte[] bytes, int from, int to, boolean isNumber, Scanners scanners) {
        if (stranger != null) {
            dateLike += !isNumber && scanners.resemblance().toDate(bytes, from, to) ? 1 : 0;
            return true;
        }
        boolean isKnown = isKnown(bytes, from, to, scanners.date());
        dateLike += isKnown ? 1 : 0;
        return isKnown;
    }

    /** Counts cells up to the first that is no such date, and returns its row. None of them is like a number. */
    int countRun(byte[] bytes, long[] cells, int from, int to, DateScanner date) {
        int row = from;
        int end = spelling().isGiven() ? from : to;
        while (row < end && isKnown(bytes, CellBytes.start(cells[row]), CellBytes.end(cells[row]), date)) {
            row++;
        }
        dateLike += row - from;
        return row;
    }

    private boolean isKnown(byte[] bytes, int from, int to, DateScanner date) {
        if (zoned == null
                || !date.scan(spelling(), bytes, from, to)
                || date.hasOffset() != zoned
                || (date.hasTime() && !times)
                || (date.nanoOfDay() % 1000 != 0 && !nanoseconds)) {
            return false;
        }
        long days = date.days();
        for (int i = 1; i < fitting.size(); i++) {
            if (!date.scan(fitting.get(i), bytes, from, to) || (date.days() != days && twoReadings == null)) {
                return false;
            }
        }
        return true;
    }

    boolean hasStranger() {
        return stranger != null;
    }

    /**
     * Takes in a survey of other rows. Returns false, and is of no more use, if they do not agree on being dates: which
     * value is the stranger then depends on all those above it.
     */
    boolean merge(DateSurvey other) {
        boolean agree = zoned == null || other.zoned == null || zoned.equals(other.zoned);
        dateLike += other.dateLike;
        times |= other.times;
        nanoseconds |= other.nanoseconds;
        zoned = zoned != null ? zoned : other.zoned;
        stranger = Doubt.earlier(stranger, other.stranger);
        twoReadings = Doubt.earlier(twoReadings, other.twoReadings);
        fitting = fitting.stream().filter(other.fitting::contains).toList();
        return zoned == null || (agree && stranger == null && !fitting.isEmpty());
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
