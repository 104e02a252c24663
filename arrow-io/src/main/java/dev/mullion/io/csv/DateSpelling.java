package dev.mullion.io.csv;

import dev.mullion.model.RequestException;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One way to write a date, with or without a time of day. */
public final class DateSpelling {
    /** A date, with its time and its offset from UTC if it has them. */
    public record Moment(
            LocalDate date,
            @Nullable LocalTime time,
            @Nullable ZoneOffset offset) {
        public Instant instant() {
            return date.atTime(Objects.requireNonNullElse(time, LocalTime.MIDNIGHT))
                    .toInstant(Objects.requireNonNullElse(offset, ZoneOffset.UTC));
        }
    }

    private static final String TIME = "\\d{1,2}:\\d\\d(?::\\d\\d(?:[.,]\\d{1,9})?)?(?:\\h?[AaPp][Mm])?";
    private static final Pattern WITH_TIME =
            Pattern.compile("(.{6,30}?),?[ T](" + TIME + ") ?(Z|UTC|[+-]\\d\\d(?::?\\d\\d)?)?");

    static final String MONTH_STARTS =
            "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mär|mai|okt|dez|fév|avr|jui|aoû|déc|ene|abr|ago|dic";
    private static final String MONTH = "(?:" + MONTH_STARTS + ")\\p{L}{0,6}\\.?";

    /** {@link Resemblance} knows how its matches can start. */
    private static final Pattern DATE_LIKE = Pattern.compile(
            "(?:\\p{L}{2,10},? )?(?:\\d{1,2}([/-])\\d{1,2}\\1\\d{2,4}|\\d{1,2}\\.\\d{1,2}\\.\\d{4}|\\d\\d\\.\\d\\d\\.\\d\\d|\\d{4}([/.-])\\d{1,2}\\2\\d{1,2}|\\d{1,2}[/-](?:19|20)\\d\\d"
                    + "|(?:\\d{1,2}(?:st|nd|rd|th|\\.)?[ /-]?|\\d{4}[ /-])?" + MONTH
                    + "[ /-]?\\d{1,4}(?:st|nd|rd|th)?(?:,?[ /-]\\d{2,4})?|\\d{1,2}[ -]" + MONTH + "|\\d{4}年.{2,7})"
                    + "(?:,?[ T]\\d.{0,50})?",
            Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);

    private static final String ISO = "uuuu-M-d";
    private static final List<DateSpelling> CLEAR = known(
            ISO, "uuuu/M/d", "uuuu.M.d", "d MMM uuuu", "d MMMM uuuu", "d-MMM-uuuu", "MMM d[,] uuuu", "MMMM d[,] uuuu");
    private static final List<DateSpelling> CONTESTED =
            known("d/M/uuuu", "M/d/uuuu", "d.M.uuuu", "M.d.uuuu", "d-M-uuuu", "M-d-uuuu");

    private final String pattern;
    private final DateTimeFormatter formatter;
    private final @Nullable DatePattern simplePattern;
    private final boolean iso;
    private final boolean given;

    private DateSpelling(String pattern, boolean given) {
        DateTimeFormatterBuilder builder =
                new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
        if (!hasLetter(pattern, "dDeEc")) {
            builder.parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
        }
        if (hasLetter(pattern, "y")) {
            builder.parseDefaulting(ChronoField.ERA, 1);
        }
        this.pattern = pattern;
        this.formatter = builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
        this.simplePattern = DatePattern.of(pattern);
        this.iso = pattern.equals(ISO);
        this.given = given;
    }

    /** A user's {@link DateTimeFormatter} pattern, which must be able to read back a moment that it wrote. */
    public static DateSpelling of(String pattern) {
        try {
            DateSpelling spelling = new DateSpelling(pattern, true);
            Moment read = spelling.parse(
                    spelling.formatter.format(ZonedDateTime.of(2001, 11, 23, 16, 45, 30, 0, ZoneOffset.UTC)));
            if (read != null && (read.time() != null || !hasLetter(pattern, "hHkKms"))) {
                return spelling;
            }
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new RequestException(
                    "the date format " + Refusals.quote(pattern) + " is not a pattern: " + e.getMessage());
        }
        throw new RequestException("the date format " + Refusals.quote(pattern)
                + " does not give a whole date or time; letters are as in dd/MM/yyyy HH:mm:ss, and case matters");
    }

    /** The spellings to try, best first. A user's own settles the order of day and month. */
    static List<DateSpelling> candidates(@Nullable DateSpelling given) {
        return (given == null
                        ? Stream.concat(CLEAR.stream(), CONTESTED.stream())
                        : Stream.concat(Stream.of(given), CLEAR.stream()))
                .toList();
    }

    static boolean resemblesDate(String text) {
        return DATE_LIKE.matcher(text).matches();
    }

    @Nullable
    DatePattern simplePattern() {
        return simplePattern;
    }

    boolean isIso() {
        return iso;
    }

    boolean isGiven() {
        return given;
    }

    /** The pattern as a user would give it. */
    String pattern() {
        return pattern.replace('u', 'y');
    }

    /** Null if the text is not spelled this way. Any date pattern may be followed by a common spelling of a time. */
    public @Nullable Moment parse(String text) {
        try {
            Moment whole = parseWhole(text);
            Matcher parts = WITH_TIME.matcher(text);
            if (whole != null || !parts.matches()) {
                return whole;
            }
            Moment day = parseWhole(parts.group(1));
            LocalTime time = TimeScanner.parse(parts.group(2));
            String offset = parts.group(3);
            return day == null || time == null
                    ? null
                    : new Moment(day.date(), time, offset == null ? null : ZoneOffset.of(offset.replace("UTC", "Z")));
        } catch (DateTimeException impossible) {
            return null;
        }
    }

    private @Nullable Moment parseWhole(String text) {
        ParsePosition position = new ParsePosition(0);
        if (formatter.parseUnresolved(text, position) == null || position.getIndex() < text.length()) {
            return null;
        }
        TemporalAccessor fields = formatter.parse(text);
        LocalDate date = fields.query(TemporalQueries.localDate());
        LocalTime time = fields.query(TemporalQueries.localTime());
        boolean zoned = time != null && fields.query(TemporalQueries.zone()) != null;
        return date == null || Math.abs(date.getYear()) > 99_999
                ? null
                : new Moment(date, time, zoned ? ZonedDateTime.from(fields).getOffset() : null);
    }

    private static boolean hasLetter(String pattern, String letters) {
        return pattern.replaceAll("'[^']*'", "").chars().anyMatch(c -> letters.indexOf(c) >= 0);
    }

    private static List<DateSpelling> known(String... patterns) {
        return Stream.of(patterns)
                .map(pattern -> new DateSpelling(pattern, false))
                .toList();
    }
}
