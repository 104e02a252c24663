package dev.mullion.io.json;

import dev.mullion.io.csv.DateSpelling;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Reads one spelling of dates. */
interface DateParser {
    DateParser ISO = IsoDates::parse;

    /** The user's spelling, if there is one. */
    static DateParser of(@Nullable DateSpelling given) {
        if (given == null) {
            return ISO;
        }
        return text -> {
            DateSpelling.Moment read = given.parse(text.toString());
            if (read == null) {
                return null;
            }
            Instant instant = read.instant();
            return new Moment(instant.getEpochSecond(), instant.getNano(), read.time() != null, read.offset() != null);
        };
    }

    /** Null if the text is not spelled this way. */
    @Nullable
    Moment parse(CharSequence text);
}
