package dev.mullion.io.json;

import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** Whether strings are all dates or timestamps. The first one settles their spelling: the user's, or else ISO 8601. */
final class DateSurvey {
    /** The start of a date that does not sort as text does: 11/03/2024, 2024/3/11, 11 Mar 2024 or Mar 11, 2024. */
    private static final Pattern OTHER_DATE = Pattern.compile(
            "(?:\\d\\d?([/.-])\\d\\d?\\1\\d{4}|\\d\\d?/\\d\\d?/\\d\\d|\\d{4}([/.-])(?:\\d\\2\\d\\d?|\\d\\d\\2\\d)"
                    + "|(?:\\d\\d?[ -])?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}[ -](?:\\d\\d?,? )?\\d{4})(?!\\d)",
            Pattern.CASE_INSENSITIVE);

    private final KeyPath path;
    private DateParser spelling;
    private @Nullable Moment first;
    private boolean strangers;
    private boolean times;
    private boolean nanoseconds;
    private boolean beyondNanoseconds;
    private @Nullable Doubt doubt;
    private @Nullable String keyWarning;

    DateSurvey(KeyPath path, DateParser preferred) {
        this.path = path;
        this.spelling = preferred;
    }

    void add(CharSequence text, RowCursor cursor) throws IOException {
        if (strangers) {
            return;
        }
        Moment moment = spelling.parse(text);
        if (moment == null && first == null) {
            spelling = DateParser.ISO;
            moment = spelling.parse(text);
        }
        if (moment == null) {
            strangers = true;
            doubt = spelling == DateParser.ISO ? null : doubt(cursor, "does not fit --date-format");
            if (OTHER_DATE.matcher(text).lookingAt()) {
                keyWarning = cursor.place()
                        .warning(path.label() + ": " + cursor.shown()
                                + " looks like a date, but is compared as text; give its pattern with --date-format");
            }
            return;
        }
        first = first == null ? moment : first;
        times |= moment.hasTime();
        nanoseconds |= moment.nanos() % 1000 != 0;
        beyondNanoseconds |= !moment.fitsNanoseconds();
        if (doubt == null && moment.hasOffset() != first.hasOffset()) {
            doubt = doubt(cursor, (moment.hasOffset() ? "has" : "lacks") + " a UTC offset");
        }
    }

    private Doubt doubt(RowCursor cursor, String reason) throws IOException {
        return new Doubt(
                path, cursor.place(), cursor.shown() + " " + reason + ", unlike the values above it; correct it");
    }

    @Nullable
    Doubt doubt() {
        return doubt;
    }

    Optional<String> keyWarning() {
        return Optional.ofNullable(keyWarning);
    }

    DateParser spelling() {
        return spelling;
    }

    /** Text, unless one temporal type holds every string. */
    ArrowType type() {
        if (first == null || strangers || (nanoseconds && beyondNanoseconds)) {
            return ArrowType.Utf8.INSTANCE;
        }
        return times ? timestamp() : new ArrowType.Date(DateUnit.DAY);
    }

    ArrowType timestamp() {
        return new ArrowType.Timestamp(
                nanoseconds ? TimeUnit.NANOSECOND : TimeUnit.MICROSECOND,
                first != null && first.hasOffset() ? "UTC" : null);
    }
}
