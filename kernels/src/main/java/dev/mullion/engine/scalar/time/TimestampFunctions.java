package dev.mullion.engine.scalar.time;

import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.Values;
import dev.mullion.engine.scalar.number.Arithmetic;
import dev.mullion.engine.scalar.number.Numbers;
import dev.mullion.model.RequestException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import org.apache.arrow.vector.types.TimeUnit;

/** Dates and timestamps from numbers, in other zones, and as text. */
public final class TimestampFunctions {
    private static final ValueType MILLIS = ValueType.timestamp(TimeUnit.MILLISECOND, null);

    private TimestampFunctions() {}

    /** A timestamp as milliseconds from 1970, or milliseconds as a timestamp. */
    public static BoundExpr epochMillis(BoundExpr operand) {
        if (operand.kind().isNumber()) {
            return Casts.relabel(Numbers.integer("epoch_ms", operand), MILLIS);
        }
        BoundExpr moment = Calendar.moment("epoch_ms", operand);
        return Casts.relabel(
                Casts.to(moment, TimeArithmetic.asTimestamp(moment).withUnit(TimeUnit.MILLISECOND)), ValueType.INT64);
    }

    public static BoundExpr fromSeconds(BoundExpr seconds) {
        BoundExpr micros =
                Arithmetic.bind('*', List.of(Numbers.number("to_timestamp", seconds), Constants.of(1_000_000L)));
        return Casts.relabel(Casts.to(micros, ValueType.INT64), ValueType.timestamp(TimeUnit.MICROSECOND, "UTC"));
    }

    public static BoundExpr makeDate(List<BoundExpr> parts) {
        List<BoundExpr> operands =
                parts.stream().map(part -> Numbers.integer("make_date", part)).toList();
        return Kernels.rowwise("make_date", ValueType.DATE32, operands, CalendarLoops::makeDate, (in, row, out) -> {
            long year = in[0].values()[row];
            long month = in[1].values()[row];
            long day = in[2].values()[row];
            try {
                LocalDate date = LocalDate.of(Math.toIntExact(year), Math.toIntExact(month), Math.toIntExact(day));
                out.values()[row] = Values.ticks(date, ValueType.DATE32);
            } catch (DateTimeException e) {
                out.fail(row, "there is no date " + year + "-" + month + "-" + day);
            }
        });
    }

    /**
     * {@code AT TIME ZONE}: an instant as the zone's clocks show it, or the instant at which they show a local time.
     */
    public static BoundExpr inZone(BoundExpr zoneName, BoundExpr given) {
        String name = Constants.text("AT TIME ZONE", zoneName);
        BoundExpr moment = Calendar.moment("AT TIME ZONE", given);
        TimeUnit unit = TimeArithmetic.asTimestamp(moment).unit();
        ValueType zoned = ValueType.timestamp(unit, name);
        if (name.isEmpty()) {
            throw new RequestException("AT TIME ZONE needs the name of a zone, such as 'Europe/Oslo'");
        }
        zoned.zone(); // An unknown zone is refused now, before any data is read.
        return moment.type().hasZone()
                ? Casts.to(Casts.relabel(moment, zoned), ValueType.timestamp(unit, null))
                : Casts.to(moment, zoned);
    }

    public static BoundExpr format(BoundExpr given, BoundExpr pattern) {
        BoundExpr moment = Calendar.moment("strftime", given);
        String codes = Constants.text("strftime", pattern);
        DateTimeFormatter formatter = formatter(codes);
        ScalarKernel fastPath = Strftime.of(codes, moment.type());
        ZoneId zone = moment.type().zone();
        return Kernels.rowwise("strftime", ValueType.TEXT, List.of(moment, pattern), fastPath, (in, row, out) -> {
            ZonedDateTime time = Values.zoned(moment.type(), zone, in[0].values()[row]);
            Values.setText(formatter.format(time), out, row);
        });
    }

    private static DateTimeFormatter formatter(String pattern) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder();
        for (int at = 0; at < pattern.length(); at++) {
            if (pattern.charAt(at) != '%' || at + 1 == pattern.length()) {
                builder.appendLiteral(pattern.charAt(at));
                continue;
            }
            char code = pattern.charAt(++at);
            switch (code) {
                case 'Y' -> builder.appendPattern("uuuu");
                case 'y' -> builder.appendPattern("uu");
                case 'm' -> builder.appendPattern("MM");
                case 'b' -> builder.appendPattern("MMM");
                case 'B' -> builder.appendPattern("MMMM");
                case 'd' -> builder.appendPattern("dd");
                case 'j' -> builder.appendPattern("DDD");
                case 'a' -> builder.appendPattern("EEE");
                case 'A' -> builder.appendPattern("EEEE");
                case 'u' -> builder.appendValue(ChronoField.DAY_OF_WEEK);
                case 'G' -> builder.appendValue(IsoFields.WEEK_BASED_YEAR);
                case 'V' -> builder.appendValue(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 2);
                case 'H' -> builder.appendPattern("HH");
                case 'I' -> builder.appendPattern("hh");
                case 'p' -> builder.appendPattern("a");
                case 'M' -> builder.appendPattern("mm");
                case 'S' -> builder.appendPattern("ss");
                case 'f' -> builder.appendPattern("SSSSSS");
                case '%' -> builder.appendLiteral('%');
                default ->
                    throw new RequestException("strftime does not know %" + code
                            + "; it has %Y %y %m %b %B %d %j %a %A %u %G %V %H %I %p %M %S %f");
            }
        }
        return builder.toFormatter(Locale.ENGLISH);
    }
}
