package dev.mullion.engine.scalar.ecma;

import dev.mullion.model.RequestException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** JavaScript's times: whole milliseconds from 1970, or NaN. Text without an offset is in UTC. */
final class EcmaDates {
    private static final double LATEST = 8.64e15;
    private static final double MOST_YEARS = 1e6;
    private static final List<String> MONTHS =
            List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");

    private static final String CLOCK = "(?:(?:T|,? )(?<H>\\d\\d?):(?<M>\\d\\d)(?::(?<S>\\d\\d)(?<L>\\.\\d++)?)?"
            + "(?: ?(?<p>[AP]M))?(?: ?(?:Z|UTC|GMT))?(?: ?(?<Z>[+-]\\d\\d:?\\d\\d))?)?";
    private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*+,? )?";
    private static final List<Layout> USUAL = List.of(
            Layout.of("(?<Y>\\d{4})(?:[-/](?<m>\\d\\d?)(?:[-/](?<d>\\d\\d?))?)?" + CLOCK),
            Layout.of("(?<m>\\d\\d?)/(?<d>\\d\\d?)/(?<Y>\\d{4})" + CLOCK),
            Layout.of(WEEKDAY + "(?<b>[a-z]{3,9}) (?:(?<d>\\d\\d?),? )?(?<Y>\\d{4})" + CLOCK),
            Layout.of(WEEKDAY + "(?<d>\\d\\d?)[ -](?<b>[a-z]{3,9})[ -](?<Y>\\d{4})" + CLOCK));

    private EcmaDates() {}

    static double clip(double millis) {
        return Math.abs(millis) <= LATEST ? whole(millis) + 0.0 : Double.NaN;
    }

    private static double whole(double number) {
        return number < 0 ? Math.ceil(number) : Math.floor(number);
    }

    /** Months count from 0, a part past its range carries over, and the years 0 to 99 mean 1900 to 1999. */
    static double utc(double year, double month, double day, double hour, double minute, double second, double milli) {
        double months = 12 * (whole(year) + (year > -1 && year < 100 ? 1900 : 0)) + whole(month);
        if (!(Math.abs(months) < 12 * MOST_YEARS)) {
            return Double.NaN;
        }
        double days = (double) LocalDate.of(0, 1, 1).plusMonths((long) months).toEpochDay() + whole(day) - 1;
        return clip(days * 86_400_000
                + (whole(hour) * 3_600_000 + whole(minute) * 60_000 + whole(second) * 1000 + whole(milli)));
    }

    /** Reads ISO 8601, and the English layouts that browsers agree on. */
    static double parse(String written) {
        String text = written.strip();
        for (Layout layout : USUAL) {
            Matcher parts = layout.pattern.matcher(text);
            if (parts.matches()) {
                return layout.inRange(parts) ? layout.time(parts) : Double.NaN;
            }
        }
        return Double.NaN;
    }

    /** Reads by a time format of D3. */
    static ToDoubleFunction<String> parser(String format) {
        StringBuilder regex = new StringBuilder();
        Set<String> seen = new HashSet<>();
        for (int at = 0; at < format.length(); at++) {
            if (format.charAt(at) != '%' || at + 1 == format.length()) {
                regex.append(Pattern.quote(format.substring(at, at + 1)));
                continue;
            }
            at += at + 2 < format.length() && "-_0".indexOf(format.charAt(at + 1)) >= 0 ? 2 : 1;
            char code = format.charAt(at);
            String part = switch (code) {
                case 'Y' -> " *+(?<Y>\\d{1,4}+)";
                case 'y', 'm', 'd', 'H', 'M', 'S' -> " *+(?<" + code + ">\\d\\d?+)";
                case 'e' -> " *+(?<d>\\d\\d?+)";
                case 'I' -> " *+(?<H>\\d\\d?+)";
                case 'L' -> "(?<ms>\\d{1,3}+)";
                case 'b' -> "(?<b>[a-z]{3})";
                case 'B' -> "(?<b>[a-z]{3,9}+)";
                case 'a', 'A' -> "[a-z]{3,9}+";
                case 'p' -> "(?<p>[AP]M)";
                case 'Z' -> "(?<Z>Z|[+-]\\d\\d(?::?\\d\\d)?)";
                default -> throw new RequestException("the time format code %" + code + " is not supported");
            };
            if (!seen.add(part.replaceFirst(">.*|\\[.*", "").replace(" *+", ""))) {
                throw new RequestException("the time format \"" + format + "\" reads a part twice");
            }
            regex.append(part);
        }
        Layout layout = Layout.of(regex.toString());
        return text -> {
            Matcher parts = layout.pattern.matcher(text);
            return parts.matches() ? layout.time(parts) : Double.NaN;
        };
    }

    /** A way to write a time, whose groups are named after the codes of time formats. */
    private record Layout(Pattern pattern) {
        static Layout of(String regex) {
            return new Layout(Pattern.compile(regex, Pattern.CASE_INSENSITIVE));
        }

        boolean inRange(Matcher parts) {
            double month = number(parts, "m", 1);
            double day = number(parts, "d", 1);
            return month >= 1
                    && month <= 12
                    && day >= 1
                    && day <= 31
                    && number(parts, "H", 0) <= 24
                    && number(parts, "M", 0) < 60
                    && number(parts, "S", 0) < 60;
        }

        double time(Matcher parts) {
            double shortYear = number(parts, "y", Double.NaN);
            double year =
                    Double.isNaN(shortYear) ? number(parts, "Y", 1900) : shortYear + (shortYear < 69 ? 2000 : 1900);
            String name = text(parts, "b");
            double month = name.isEmpty() ? number(parts, "m", 1) - 1 : MONTHS.indexOf(name.substring(0, 3));
            String half = text(parts, "p");
            double hour =
                    half.isEmpty() ? number(parts, "H", 0) : number(parts, "H", 0) % 12 + (half.equals("pm") ? 12 : 0);
            String fraction = text(parts, "L");
            double milli =
                    fraction.isEmpty() ? number(parts, "ms", 0) : Integer.parseInt((fraction + "00").substring(1, 4));
            String zone = text(parts, "Z").toUpperCase(Locale.ROOT);
            try {
                int offset = zone.isEmpty() ? 0 : ZoneOffset.of(zone).getTotalSeconds();
                // The year goes in as months, so that one below 100 stays what it is.
                return month < 0
                        ? Double.NaN
                        : utc(
                                2000,
                                12 * (year - 2000) + month,
                                number(parts, "d", 1),
                                hour,
                                number(parts, "M", 0),
                                number(parts, "S", 0) - offset,
                                milli);
            } catch (DateTimeException noSuchOffset) {
                return Double.NaN;
            }
        }

        private double number(Matcher parts, String group, double absent) {
            String digits = text(parts, group);
            return digits.isEmpty() ? absent : Integer.parseInt(digits);
        }

        private String text(Matcher parts, String group) {
            String text = pattern.pattern().contains("<" + group + ">") ? parts.group(group) : null;
            return text == null ? "" : text.toLowerCase(Locale.ROOT);
        }
    }
}
