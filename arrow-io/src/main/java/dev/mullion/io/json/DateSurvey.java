package dev.mullion.io.json;

import java.io.IOException;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** Whether strings are all dates or timestamps. The first one settles their spelling: the user's, or else ISO 8601. */
final class DateSurvey {
    private final KeyPath path;
    private DateParser spelling;
    private @Nullable Moment first;
    private boolean strangers;
    private boolean times;
    private boolean nanoseconds;
    private boolean beyondNanoseconds;
    private @Nullable Doubt doubt;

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
