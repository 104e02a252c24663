package dev.mullion.engine.scalar.time;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.scalar.text.TextWriter;
import java.nio.charset.StandardCharsets;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.Locale;
import java.util.stream.Stream;

/** The fast path that writes dates and timestamps as text, by the codes of {@code strftime}. */
public final class Strftime implements ScalarKernel {
    private static final byte[][] MONTHS = names(Month.values());
    private static final byte[][] WEEKDAYS = names(DayOfWeek.values());
    private static final int ABBREVIATED = 3;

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
        return new Strftime(type.kind() == Kind.DATE ? "%F" : type.hasZone() ? "%F %T%z" : "%F %T", type);
    }

    private static byte[][] names(Enum<?>[] constants) {
        return Stream.of(constants)
                .map(Enum::name)
                .map(name ->
                        (name.charAt(0) + name.substring(1).toLowerCase(Locale.ROOT)).getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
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
        int month = Gregorian.monthOf(date);
        for (int at = 0; at < pattern.length; at++) {
            if (pattern[at] != '%' || at + 1 == pattern.length) {
                text.put(pattern[at]);
                continue;
            }
            switch (pattern[++at]) {
                case 'Y' -> text.pair(month / 1200).pair(month / 12 % 100);
                case 'y' -> text.pair(month / 12 % 100);
                case 'm' -> text.pair(month % 12 + 1);
                case 'b' -> text.put(MONTHS[month % 12], 0, ABBREVIATED);
                case 'B' -> text.put(MONTHS[month % 12]);
                case 'd' -> text.pair(Gregorian.dayOf(date));
                case 'j' -> text.digits(Gregorian.dayOfYear(days), 3);
                case 'a' -> text.put(WEEKDAYS[Gregorian.weekday(days)], 0, ABBREVIATED);
                case 'A' -> text.put(WEEKDAYS[Gregorian.weekday(days)]);
                case 'u' -> text.put('1' + Gregorian.weekday(days));
                case 'G' -> text.digits(Gregorian.isoYear(days), 1);
                case 'V' -> text.pair(Gregorian.isoWeek(days));
                case 'H' -> text.pair(seconds / 3600);
                case 'I' -> text.pair((seconds / 3600 + 11) % 12 + 1);
                case 'p' -> text.put(seconds < 12 * 3600 ? 'A' : 'P').put('M');
                case 'M' -> text.pair(seconds / 60 % 60);
                case 'S' -> text.pair(seconds % 60);
                case 'f' -> text.digits(nanos / 1000, 6);
                case 'F' -> writeDate(month, Gregorian.dayOf(date), text);
                case 'T' -> writeTime(seconds, nanos, text);
                case 'z' -> writeOffset((int) clock.second().divide(offset), text);
                default -> text.put('%');
            }
        }
    }

    private static void writeDate(int month, int day, TextWriter text) {
        text.pair(month / 1200)
                .pair(month / 12 % 100)
                .put('-')
                .pair(month % 12 + 1)
                .put('-')
                .pair(day);
    }

    private static void writeTime(int seconds, int nanos, TextWriter text) {
        text.pair(seconds / 3600).put(':').pair(seconds / 60 % 60).put(':').pair(seconds % 60);
        if (nanos != 0) {
            text.put('.').digits(nanos, 9).dropZeros();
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
