package dev.mullion.engine.scalar.time;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.CommonType;
import dev.mullion.engine.scalar.cast.Values;
import dev.mullion.engine.scalar.number.Int128;
import dev.mullion.engine.scalar.text.Texts;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Spelling;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions of dates and times. A timestamp follows the calendar of its own zone. */
public final class Calendar {
    static final List<String> UNITS = List.of(
            "year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond", "microsecond");
    private static final Map<String, String> ABBREVIATIONS = Stream.of(
                    "year y yy yyyy yr yrs",
                    "quarter q qq qtr",
                    "month mm mon mons",
                    "week w wk ww",
                    "day d dd",
                    "hour h hh hr hrs",
                    "minute mi min mins",
                    "second s ss sec secs",
                    "millisecond ms msec",
                    "microsecond us usec")
            .map(line -> List.of(line.split(" ", -1)))
            .flatMap(words -> words.stream().map(word -> Map.entry(word, words.get(0))))
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    private static final Map<String, ToLongFunction<ZonedDateTime>> PARTS = new LinkedHashMap<>();

    static {
        PARTS.put("year", ZonedDateTime::getYear);
        PARTS.put("quarter", time -> time.get(IsoFields.QUARTER_OF_YEAR));
        PARTS.put("month", ZonedDateTime::getMonthValue);
        PARTS.put("week", time -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
        PARTS.put("day", ZonedDateTime::getDayOfMonth);
        PARTS.put("hour", ZonedDateTime::getHour);
        PARTS.put("minute", ZonedDateTime::getMinute);
        PARTS.put("second", ZonedDateTime::getSecond);
        PARTS.put("millisecond", time -> time.getSecond() * 1000L + time.getNano() / 1_000_000);
        PARTS.put("microsecond", time -> time.getSecond() * 1_000_000L + time.getNano() / 1000);
        PARTS.put("dow", time -> time.getDayOfWeek().getValue() % 7);
        PARTS.put("isodow", time -> time.getDayOfWeek().getValue());
        PARTS.put("doy", ZonedDateTime::getDayOfYear);
        PARTS.put("isoyear", time -> time.get(IsoFields.WEEK_BASED_YEAR));
        PARTS.put("dayofweek", PARTS.get("dow"));
        PARTS.put("dayofyear", PARTS.get("doy"));
    }

    private Calendar() {}

    public static Set<String> partNames() {
        return PARTS.keySet();
    }

    /** A number as it is, a date in days, and any other temporal value in seconds. */
    public static BoundExpr asFloat64(BoundExpr expr) {
        if (!expr.kind().isTemporal()) {
            if (expr.kind().isBytes() || expr.kind() == Kind.OPAQUE) {
                throw Kernels.wrongTypes("asFloat64", "a number, a date or a time", List.of(expr));
            }
            return Casts.to(expr, ValueType.FLOAT64);
        }
        return inUnits(expr, expr.kind() == Kind.DATE ? ValueType.NANOS_PER_DAY : ValueType.NANOS_PER_SECOND);
    }

    public static BoundExpr epoch(BoundExpr expr) {
        return inUnits(temporal("epoch", expr, true), ValueType.NANOS_PER_SECOND);
    }

    private static BoundExpr inUnits(BoundExpr expr, long nanos) {
        double factor = Math.max(1, (double) expr.type().nanosPerTick() / nanos);
        double divisor = Math.max(1, (double) nanos / expr.type().nanosPerTick());
        return Kernels.strict("in_units[" + nanos + "]", ValueType.FLOAT64, List.of(expr), (in, rows, out) -> {
            long[] ticks = in[0].values();
            long[] results = out.values();
            for (int i = 0; i < rows; i++) {
                results[i] = Lane.toBits(Int128.toDouble(ticks[i]) * factor / divisor);
            }
        });
    }

    public static BoundExpr extract(BoundExpr part, BoundExpr given) {
        if ("epoch".equalsIgnoreCase(String.valueOf(Constants.valueOf(part)))) {
            return epoch(given);
        }
        String name = unit("extract", part, PARTS.keySet());
        BoundExpr time = temporal("extract", given, true);
        ValueType type = time.type();
        ZoneId zone = type.zone();
        ToLongFunction<ZonedDateTime> read = Objects.requireNonNull(PARTS.get(name));
        ChronoUnit fixed = fixedUnit(name);
        ScalarKernel fastPath = fixed == null || (fixed == ChronoUnit.DAYS && time.kind() != Kind.DURATION)
                ? CalendarLoops.datePart(name, type)
                : CalendarLoops.timePart(fixed, type);
        if (time.kind() == Kind.TIME || time.kind() == Kind.DURATION) {
            int index = UNITS.indexOf(name);
            if (index < UNITS.indexOf(time.kind() == Kind.TIME ? "hour" : "day")) {
                throw new RequestException("a value of type " + type + " has no " + name);
            }
            return Kernels.rowwise(name, ValueType.INT64, List.of(time), fastPath, (in, row, out) -> {
                long ticks = in[0].values()[row];
                out.values()[row] = name.equals("day")
                        ? ticks / (ValueType.NANOS_PER_DAY / type.nanosPerTick())
                        : Long.signum(ticks) * read.applyAsLong(Values.zoned(type, zone, Math.absExact(ticks)));
            });
        }
        return Kernels.rowwise(
                name,
                ValueType.INT64,
                List.of(time),
                fastPath,
                (in, row, out) -> out.values()[row] = read.applyAsLong(Values.zoned(type, zone, in[0].values()[row])));
    }

    public static BoundExpr truncate(List<BoundExpr> operands) {
        String unit = unit("date_trunc", operands.get(0), UNITS);
        BoundExpr time = moment("date_trunc", operands.get(1));
        ValueType type = time.type().decoded();
        ZoneId zone = type.zone();
        ChronoUnit fixed = fixedUnit(unit);
        ScalarKernel fastPath = CalendarLoops.truncate(unit, fixed, type);
        if (fixed != null && zone.equals(ZoneOffset.UTC)) {
            long step = Math.max(1, fixed.getDuration().toNanos() / type.nanosPerTick());
            return Kernels.rowwise(
                    "date_trunc[" + unit + "]",
                    type,
                    List.of(time),
                    fastPath,
                    (in, row, out) ->
                            out.values()[row] = Math.multiplyExact(Math.floorDiv(in[0].values()[row], step), step));
        }
        return Kernels.rowwise("date_trunc[" + unit + "]", type, List.of(time), fastPath, (in, row, out) -> {
            ZonedDateTime moment = Values.zoned(type, zone, in[0].values()[row]);
            out.values()[row] = Values.ticks(
                    fixed != null && fixed != ChronoUnit.DAYS
                            ? startOf(fixed, moment)
                            : firstDay(unit, moment.toLocalDate()).atStartOfDay(zone),
                    type);
        });
    }

    /**
     * The start of an hour or less. One that the clocks repeat is two, unlike a day, and one whose start they skip
     * starts with the jump.
     */
    private static ZonedDateTime startOf(ChronoUnit unit, ZonedDateTime moment) {
        LocalDateTime start = moment.toLocalDateTime().truncatedTo(unit);
        ZonedDateTime resolved = ZonedDateTime.ofLocal(start, moment.getZone(), moment.getOffset());
        return resolved.toLocalDateTime().equals(start)
                ? resolved
                : moment.getZone().getRules().getTransition(start).getInstant().atZone(moment.getZone());
    }

    private static LocalDate firstDay(String unit, LocalDate date) {
        return switch (unit) {
            case "year" -> date.withDayOfYear(1);
            case "quarter" -> date.with(IsoFields.DAY_OF_QUARTER, 1);
            case "month" -> date.withDayOfMonth(1);
            case "week" -> date.with(DayOfWeek.MONDAY);
            default -> date;
        };
    }

    /** How many of the unit's boundaries lie between two values; for weeks, how many whole ones. */
    public static BoundExpr difference(List<BoundExpr> operands) {
        String unit = unit("date_diff", operands.get(0), UNITS);
        List<BoundExpr> ends =
                operands.stream().skip(1).map(expr -> moment("date_diff", expr)).toList();
        ValueType type = CommonType.of(ends);
        ZoneId zone = type.zone();
        ChronoUnit fixed = fixedUnit(unit);
        return Kernels.rowwise(
                "date_diff[" + unit + "]",
                ValueType.INT64,
                ends.stream().map(expr -> Casts.asLanesOf(expr, type)).toList(),
                CalendarLoops.difference(unit, fixed, type),
                (in, row, out) -> {
                    ZonedDateTime from = Values.zoned(type, zone, in[0].values()[row]);
                    ZonedDateTime to = Values.zoned(type, zone, in[1].values()[row]);
                    out.values()[row] = switch (unit) {
                        case "year" -> (long) to.getYear() - from.getYear();
                        case "quarter" -> Math.floorDiv(month(to), 3) - Math.floorDiv(month(from), 3);
                        case "month" -> month(to) - month(from);
                        case "week", "day" ->
                            (to.toLocalDate().toEpochDay() - from.toLocalDate().toEpochDay()) / (fixed == null ? 7 : 1);
                        default -> Objects.requireNonNull(fixed).between(startOf(fixed, from), startOf(fixed, to));
                    };
                });
    }

    private static long month(ZonedDateTime time) {
        return time.getLong(ChronoField.PROLEPTIC_MONTH);
    }

    static @Nullable ChronoUnit fixedUnit(String unit) {
        return switch (unit) {
            case "day" -> ChronoUnit.DAYS;
            case "hour" -> ChronoUnit.HOURS;
            case "minute" -> ChronoUnit.MINUTES;
            case "second" -> ChronoUnit.SECONDS;
            case "millisecond" -> ChronoUnit.MILLIS;
            case "microsecond" -> ChronoUnit.MICROS;
            default -> null;
        };
    }

    static String unit(String function, BoundExpr expr, Collection<String> known) {
        if (!(Constants.valueOf(expr) instanceof String text)) {
            throw new RequestException(function + " needs a constant unit, such as 'day', as its first argument");
        }
        String word = text.toLowerCase(Locale.ROOT);
        String unit = ABBREVIATIONS.getOrDefault(word, word.replaceFirst("s$", ""));
        if (!known.contains(unit)) {
            throw new RequestException(
                    function + " does not know the unit " + Texts.quote(text) + Spelling.hint(unit, known));
        }
        return unit;
    }

    /** A value as the clocks of its zone show it. */
    static BoundExpr local(BoundExpr time) {
        return time.type().hasZone()
                ? Casts.to(time, ValueType.timestamp(time.type().unit(), null))
                : time;
    }

    /** A date or a timestamp, or a text constant read as one. */
    public static BoundExpr moment(String function, BoundExpr given) {
        return temporal(function, given, false);
    }

    private static BoundExpr temporal(String function, BoundExpr given, boolean takesAny) {
        BoundExpr expr = given.kind() == Kind.NULL
                ? Casts.to(given, ValueType.DATE32)
                : CommonType.readAs(given, Kind.TIMESTAMP);
        if (!(expr.kind() == Kind.DATE
                || expr.kind() == Kind.TIMESTAMP
                || (takesAny && expr.kind().isTemporal()))) {
            throw Kernels.wrongTypes(function, "a date or a timestamp", List.of(expr));
        }
        return expr;
    }
}
