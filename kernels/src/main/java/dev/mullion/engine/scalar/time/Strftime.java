package dev.mullion.engine.scalar.time;

import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.scalar.text.TextWriter;
import dev.mullion.engine.scalar.text.TextWriter.Literal;
import java.nio.charset.StandardCharsets;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.Locale;
import java.util.stream.Stream;

/** The fast path that writes dates and timestamps as text, by the codes of {@code strftime}. */
public final class Strftime implements ScalarKernel {
    private static final Literal[] MONTHS = names(Month.values());
    private static final Literal[] WEEKDAYS = names(DayOfWeek.values());
    private static final int ABBREVIATED = 3;
    private static final long MIDNIGHT = Bytes.word("00:00:00".getBytes(StandardCharsets.UTF_8), 0);
    private static final long DATE_HYPHENS = ((long) '-' << 32) | ((long) '-' << 56);

    private final byte[] pattern;
    private final WallClock clock;
    private final int nanosPerTick;

    private Strftime(String pattern, ValueType type) {
        this.pattern = pattern.getBytes(StandardCharsets.UTF_8);
        clock = new WallClock(type);
        nanosPerTick = (int) (ValueType.NANOS_PER_SECOND / clock.second().value());
    }

    /** @param pattern has only codes that {@code strftime} knows */
    static ScalarKernel of(String pattern, ValueType type) {
        return new Strftime(pattern, type);
    }

    /** As {@code CAST} writes a date or a timestamp, with codes of its own: date, time, and offset from UTC. */
    public static ScalarKernel iso(ValueType type) {
        return type.kind() == Kind.DATE ? dates(type) : new Strftime(type.hasZone() ? "%F %T%z" : "%F %T", type);
    }

    private static ScalarKernel dates(ValueType type) {
        WallClock clock = new WallClock(type);
        return (in, rows, out) -> {
            long[] days = out.values();
            clock.toDays(in[0].values(), rows, days, out);
            TextWriter text = new TextWriter(out);
            for (int i = 0; i < rows; i++) {
                if (out.valid()[i] > 0) {
                    writeDate(digitsOf(Gregorian.date(days[i])), text);
                    text.endRow(i);
                }
            }
        };
    }

    private static Literal[] names(Enum<?>[] constants) {
        return Stream.of(constants)
                .map(Enum::name)
                .map(name -> Literal.of(name.charAt(0) + name.substring(1).toLowerCase(Locale.ROOT)))
                .toArray(Literal[]::new);
    }

    @Override
    public void apply(Lane[] in, int rows, Lane out) {
        long[] ticks = in[0].values();
        long[] local = out.values();
        clock.toLocal(ticks, rows, local, out);
        TextWriter text = new TextWriter(out);
        for (int i = 0; i < rows; i++) {
            if (out.valid()[i] > 0) {
                write(local[i], local[i] - ticks[i], text);
                text.endRow(i);
            }
        }
    }

    private void write(long local, long offset, TextWriter text) {
        long days = clock.day().floorDiv(local);
        long ticks = local - days * clock.day().value();
        int seconds = (int) clock.second().divide(ticks);
        int nanos = (int) (ticks - seconds * clock.second().value()) * nanosPerTick;
        long date = Gregorian.date(days);
        int month = Gregorian.monthOf(date) % 12;
        long dateDigits = digitsOf(date);
        long time = seconds == 0 ? MIDNIGHT : clockFace(seconds);
        for (int at = 0; at < pattern.length; at++) {
            if (pattern[at] != '%' || at + 1 == pattern.length) {
                text.put(pattern[at]);
                continue;
            }
            switch (pattern[++at]) {
                case 'Y' -> text.word(dateDigits, 4);
                case 'y' -> text.word(dateDigits >>> 16, 2);
                case 'm' -> text.word(dateDigits >>> 32, 2);
                case 'b' -> text.put(MONTHS[month].padded(), 0, ABBREVIATED);
                case 'B' -> text.put(MONTHS[month]);
                case 'd' -> text.word(dateDigits >>> 48, 2);
                case 'j' -> text.digits(Gregorian.dayOfYear(days), 3);
                case 'a' -> text.put(WEEKDAYS[Gregorian.weekday(days)].padded(), 0, ABBREVIATED);
                case 'A' -> text.put(WEEKDAYS[Gregorian.weekday(days)]);
                case 'u' -> text.put('1' + Gregorian.weekday(days));
                case 'G' -> text.digits(Gregorian.isoYear(days), 1);
                case 'V' -> text.pair(Gregorian.isoWeek(days));
                case 'H' -> text.word(time, 2);
                case 'I' -> text.pair((seconds / 3600 + 11) % 12 + 1);
                case 'p' -> text.put(seconds < 12 * 3600 ? 'A' : 'P').put('M');
                case 'M' -> text.word(time >>> 24, 2);
                case 'S' -> text.word(time >>> 48, 2);
                case 'f' -> text.digits(nanos / 1000, 6);
                case 'F' -> writeDate(dateDigits, text);
                case 'T' -> writeTime(time, nanos, text);
                case 'z' -> writeOffset((int) clock.second().divide(offset), text);
                default -> text.put('%');
            }
        }
    }

    /** A date as the eight bytes of {@code 20241231}, the first one lowest. */
    private static long digitsOf(long date) {
        int year = Gregorian.monthOf(date) / 12;
        int month = Gregorian.monthOf(date) - 12 * year;
        return TextWriter.eightDigits(10_000L * year + 100L * (month + 1) + Gregorian.dayOf(date));
    }

    /** A time of day as the eight bytes of {@code 23:59:59}, the first one lowest. */
    private static long clockFace(int seconds) {
        long hours = seconds / 3600;
        long minutes = seconds / 60;
        long pairs = hours | ((minutes - 60 * hours) << 24) | ((seconds - 60 * minutes) << 48);
        long tens = ((pairs * 103) >>> 10) & 0x000F_0000_0F00_000FL;
        return MIDNIGHT + (tens | ((pairs - 10 * tens) << 8));
    }

    private static void writeDate(long digits, TextWriter text) {
        long yearAndMonth = (digits & 0xFFFF_FFFFL) | ((digits & 0xFFFF_0000_0000L) << 8);
        text.word(yearAndMonth | DATE_HYPHENS, Long.BYTES).word(digits >>> 48, 2);
    }

    private static void writeTime(long clockFace, int nanos, TextWriter text) {
        text.word(clockFace, Long.BYTES);
        if (nanos != 0) {
            int tenths = nanos / 100_000_000;
            text.word('.' | (('0' + tenths) << 8), 2)
                    .word(TextWriter.eightDigits(nanos - tenths * 100_000_000L), Long.BYTES)
                    .dropZeros();
        }
    }

    private static void writeOffset(int offset, TextWriter text) {
        int seconds = Math.abs(offset);
        text.put(offset < 0 ? '-' : '+').pair(seconds / 3600);
        if (seconds % 3600 != 0) {
            text.put(':').pair(seconds / 60 % 60);
        }
        if (seconds % 60 != 0) {
            text.put(':').pair(seconds % 60);
        }
    }
}
