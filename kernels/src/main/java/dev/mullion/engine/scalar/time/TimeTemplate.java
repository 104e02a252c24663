package dev.mullion.engine.scalar.time;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.scalar.number.Divisor;
import dev.mullion.engine.scalar.text.TextWriter;
import dev.mullion.engine.scalar.text.TextWriter.Literal;
import dev.mullion.engine.scalar.text.Texts;
import dev.mullion.model.RequestException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code to_char} of dates, times and timestamps, by PostgreSQL's template patterns. */
public final class TimeTemplate implements ScalarKernel {
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    private static final int LONGEST_TEMPLATE = 1000;
    private static final int LONGEST_NAME = 9;

    /** Those from {@link #HH24} on are parts of the time of day. A pattern comes before any that it starts with. */
    private enum Code {
        YYYY(4),
        YY(2),
        IYYY(4),
        Q(1),
        MONTH(0),
        MON(0),
        MM(2),
        IW(2),
        WW(2),
        W(1),
        DAY(0),
        DY(0),
        DDD(3),
        DD(2),
        D(1),
        ID(1),
        HH24(2),
        HH12(2),
        HH(2),
        MI(2),
        SS(2),
        MS(3),
        US(6),
        FF3(3),
        FF6(6),
        AM(0),
        PM(0);

        /** 0 for a name. */
        final int digits;

        Code(int digits) {
            this.digits = digits;
        }

        boolean isFraction() {
            return this == MS || this == US || this == FF3 || this == FF6;
        }
    }

    /** A pattern, quoted text, or other text. The look-ahead stops patterns that would be misread as two known ones. */
    private static final Pattern TOKEN = Pattern.compile("(FM|fm)?(?!(?i:SSSS|IDDD|MMM))(Month|Mon|Day|Dy|"
            + Stream.of(Code.values())
                    .map(code -> code + "|" + code.name().toLowerCase(Locale.ROOT))
                    .collect(Collectors.joining("|"))
            + ")|\"([^\"\\\\]*)\"|([^A-Za-z\"\\\\]+)");

    /** Writes one of the words, chosen by the code's value; or without words, that value. Plain text has no code. */
    private record Piece(@Nullable Code code, int digits, Literal[] words) {}

    private final Piece[] pieces;
    private final Divisor day;
    private final long nanosPerTick;

    private TimeTemplate(List<Piece> pieces, ValueType type) {
        this.pieces = pieces.toArray(Piece[]::new);
        nanosPerTick = type.nanosPerTick();
        day = new Divisor(ValueType.NANOS_PER_DAY / nanosPerTick);
    }

    public static BoundExpr bind(String name, BoundExpr given, String template) {
        BoundExpr time = given.kind() == Kind.TIME ? given : Calendar.local(Calendar.moment(name, given));
        if (template.length() > LONGEST_TEMPLATE) {
            throw new RequestException(name + " takes a pattern of at most " + LONGEST_TEMPLATE + " characters");
        }
        List<Piece> pieces = new ArrayList<>();
        Matcher token = TOKEN.matcher(template);
        for (int at = 0; at < template.length(); at = token.end()) {
            if (!token.region(at, template.length()).lookingAt()) {
                throw new RequestException(name + " does not know the pattern "
                        + Texts.quote(template.substring(at).replaceFirst("(?s)^(\\w+|.).*", "$1")) + "; it has FM, "
                        + Stream.of(Code.values()).map(Code::name).collect(Collectors.joining(", "))
                        + ", and text in double quotes");
            }
            Piece piece = token.group(2) == null
                    ? new Piece(null, 0, utf8(Stream.of(Objects.requireNonNullElse(token.group(3), token.group()))))
                    : piece(token.group(2), token.group(1) == null);
            if (time.kind() == Kind.TIME && piece.code != null && piece.code.compareTo(Code.HH24) < 0) {
                throw new RequestException("a value of type " + time.type() + " has no " + piece.code);
            }
            pieces.add(piece);
        }
        return Kernels.strict(
                "to_char[" + template + "]", ValueType.TEXT, List.of(time), new TimeTemplate(pieces, time.type()));
    }

    private static Piece piece(String written, boolean isPadded) {
        Code code = Code.valueOf(written.toUpperCase(Locale.ROOT));
        if (code.digits > 0) {
            return new Piece(code, isPadded || code.isFraction() ? code.digits : 1, new Literal[0]);
        }
        Stream<String> names = switch (code) {
            case MONTH, MON -> Stream.of(Month.values()).map(Month::name);
            case DAY, DY -> Stream.of(DayOfWeek.values()).map(DayOfWeek::name);
            default -> Stream.of("AM", "PM");
        };
        boolean isFull = code == Code.MONTH || code == Code.DAY;
        int capitals = Character.isLowerCase(written.charAt(0))
                ? 0
                : Character.isLowerCase(written.charAt(1)) ? 1 : LONGEST_NAME;
        return new Piece(code, 0, utf8(names.map(name -> {
            String word = !isFull
                    ? name.substring(0, Math.min(3, name.length()))
                    : isPadded ? name + " ".repeat(LONGEST_NAME - name.length()) : name;
            int cut = Math.min(capitals, word.length());
            return word.substring(0, cut) + word.substring(cut).toLowerCase(Locale.ROOT);
        })));
    }

    private static Literal[] utf8(Stream<String> words) {
        return words.map(Literal::of).toArray(Literal[]::new);
    }

    @Override
    public void apply(Lane[] in, int rows, Lane out) {
        long[] ticks = in[0].values();
        TextWriter text = new TextWriter(out);
        for (int i = 0; i < rows; i++) {
            if (out.valid()[i] == 0) {
                continue;
            }
            long days = day.floorDiv(ticks[i]);
            if (days < FIRST_DAY || days > LAST_DAY) {
                out.fail(i, "a date must be in the years 1 to 9999 to be written by a pattern");
                continue;
            }
            long date = Gregorian.date(days);
            long nanos = (ticks[i] - days * day.value()) * nanosPerTick;
            int seconds = (int) (nanos / ValueType.NANOS_PER_SECOND);
            int micros = (int) (nanos - seconds * ValueType.NANOS_PER_SECOND) / 1000;
            for (Piece piece : pieces) {
                int value = piece.code == null ? 0 : value(piece.code, days, date, seconds, micros);
                if (piece.digits == 0) {
                    text.put(piece.words[value]);
                } else if (piece.digits == 2) {
                    text.pair(value);
                } else {
                    text.digits(value, piece.digits);
                }
            }
            text.endRow(i);
        }
    }

    /** The number that a code stands for, or the index of its word. */
    private static int value(Code code, long days, long date, int seconds, int micros) {
        return switch (code) {
            case YYYY -> Gregorian.monthOf(date) / 12;
            case YY -> Gregorian.monthOf(date) / 12 % 100;
            case IYYY -> Gregorian.isoYear(days);
            case Q -> Gregorian.monthOf(date) % 12 / 3 + 1;
            case MONTH, MON -> Gregorian.monthOf(date) % 12;
            case MM -> Gregorian.monthOf(date) % 12 + 1;
            case IW -> Gregorian.isoWeek(days);
            case WW -> ((int) Gregorian.dayOfYear(days) + 6) / 7;
            case W -> (Gregorian.dayOf(date) + 6) / 7;
            case DAY, DY -> Gregorian.weekday(days);
            case DDD -> (int) Gregorian.dayOfYear(days);
            case DD -> Gregorian.dayOf(date);
            case D -> Gregorian.weekday(days + 1) + 1;
            case ID -> Gregorian.weekday(days) + 1;
            case HH24 -> seconds / 3600;
            case HH12, HH -> (seconds / 3600 + 11) % 12 + 1;
            case MI -> seconds / 60 % 60;
            case SS -> seconds % 60;
            case MS, FF3 -> micros / 1000;
            case US, FF6 -> micros;
            case AM, PM -> seconds / (12 * 3600);
        };
    }
}
