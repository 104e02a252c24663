package dev.mullion.engine.scalar;

import dev.mullion.engine.column.take.ListColumn;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.Readings;
import dev.mullion.engine.scalar.cast.SurrogateKeys;
import dev.mullion.engine.scalar.ecma.EcmaFunctions;
import dev.mullion.engine.scalar.hash.Digests;
import dev.mullion.engine.scalar.hash.ValueHash;
import dev.mullion.engine.scalar.logic.Absence;
import dev.mullion.engine.scalar.logic.Checks;
import dev.mullion.engine.scalar.logic.Choices;
import dev.mullion.engine.scalar.logic.Comparisons;
import dev.mullion.engine.scalar.logic.Levels;
import dev.mullion.engine.scalar.logic.Logic;
import dev.mullion.engine.scalar.logic.Membership;
import dev.mullion.engine.scalar.number.Arithmetic;
import dev.mullion.engine.scalar.number.Numbers;
import dev.mullion.engine.scalar.number.RealFunction;
import dev.mullion.engine.scalar.text.Like;
import dev.mullion.engine.scalar.text.NumberTemplate;
import dev.mullion.engine.scalar.text.Padding;
import dev.mullion.engine.scalar.text.Regexes;
import dev.mullion.engine.scalar.text.Strings;
import dev.mullion.engine.scalar.text.Substrings;
import dev.mullion.engine.scalar.time.Buckets;
import dev.mullion.engine.scalar.time.Calendar;
import dev.mullion.engine.scalar.time.TimeArithmetic;
import dev.mullion.engine.scalar.time.TimeTemplate;
import dev.mullion.engine.scalar.time.TimestampFunctions;
import dev.mullion.engine.scalar.time.UnitArithmetic;
import dev.mullion.model.RequestException;
import java.math.RoundingMode;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Every element-wise function and operator, by name. */
public final class Scalars {
    private static final int ANY = Integer.MAX_VALUE;
    private static final Map<String, Entry> BY_NAME = new LinkedHashMap<>();

    private record Entry(int fewest, int most, Function<List<BoundExpr>, BoundExpr> binder) {}

    static {
        "+-*/%"
                .chars()
                .forEach(operator ->
                        add(Character.toString(operator), 2, 2, in -> Arithmetic.bind((char) operator, in)));
        List<String> byOutcomes = List.of("", "<", "=", "<=", ">", "<>", ">=");
        byOutcomes.stream()
                .skip(1)
                .forEach(operator -> add(operator, 2, 2, in -> Levels.compare(byOutcomes.indexOf(operator), in)));
        add("is_distinct_from", 2, 2, Comparisons::isDistinct);
        add("in", 2, ANY, Membership::bind);
        add("and", 1, ANY, in -> Logic.join("and", in));
        add("or", 1, ANY, in -> Logic.join("or", in));
        add("not", Logic::not);
        add("is_null", Logic::isNull);

        add("case", 1, ANY, in -> Levels.keep(Choices.cases(in), Choices.results(in)));
        add("if iff", 3, 3, in -> apply("case", in));
        add("coalesce", 1, ANY, in -> Levels.keep(Choices.coalesce(in), in));
        add("ifnull nvl", 2, 2, in -> apply("coalesce", in));
        add("nvl2", 3, 3, in -> apply("case", Logic.isNull(in.get(0)), in.get(2), in.get(1)));
        add("zeroifnull", x -> apply("coalesce", Numbers.number("zeroifnull", x), Constants.of(0L)));
        add("nullifzero", x -> apply("nullif", Numbers.number("nullifzero", x), Constants.of(0L)));
        add("nullif", 2, 2, in -> Levels.keep(Choices.nullIf(in), in.subList(0, 1)));
        add("greatest", 1, ANY, in -> Choices.extreme(Comparisons.GREATER, in, Levels.among(in)));
        add("least", 1, ANY, in -> Choices.extreme(Comparisons.LESS, in, Levels.among(in)));

        add("negate", Numbers::negate);
        add("abs", Numbers::abs);
        add("sign", Numbers::sign);
        add("mod", 2, 2, in -> Arithmetic.bind('%', in));
        add("safe_divide", 2, 2, in -> Arithmetic.bind('/', in));
        add("div0", 2, 2, Numbers::divideOrZero);
        add("//", 2, 2, Numbers::quotient);
        add("round", 1, 2, in -> Numbers.round("round", RoundingMode.HALF_UP, in));
        add("trunc", 1, 2, in -> Numbers.round("trunc", RoundingMode.DOWN, in));
        add("floor", 1, 1, in -> Numbers.round("floor", RoundingMode.FLOOR, in));
        add("ceil ceiling", 1, 1, in -> Numbers.round("ceil", RoundingMode.CEILING, in));
        add(RealFunction.SQRT);
        add(RealFunction.CBRT);
        add(RealFunction.EXP);
        add(RealFunction.LN);
        add(RealFunction.LOG10);
        add(RealFunction.LOG2);
        add(
                "log",
                1,
                2,
                in -> in.size() == 1
                        ? apply("log10", in)
                        : apply("/", apply("log10", in.get(1)), apply("log10", in.get(0))));
        add("pow power", 2, 2, in -> Numbers.binary("pow", in));
        add("pi", 0, 0, in -> Constants.of(Math.PI));
        add(RealFunction.RADIANS);
        add(RealFunction.DEGREES);
        add(RealFunction.SIN);
        add(RealFunction.COS);
        add(RealFunction.TAN);
        add(RealFunction.ASIN);
        add(RealFunction.ACOS);
        add(RealFunction.ATAN);
        add("atan2", 2, 2, in -> Numbers.binary("atan2", in));
        add("isnan", Numbers::isNan);
        add("isinf", Numbers::isInfinite);
        add("isfinite", Numbers::isFinite);

        add("as_float64", Calendar::asFloat64);
        add("epoch", Calendar::epoch);
        add("epoch_ms", TimestampFunctions::epochMillis);
        add("to_timestamp", TimestampFunctions::fromSeconds);
        add("make_date", 3, 3, TimestampFunctions::makeDate);
        add("date", x -> Casts.to(x, ValueType.DATE32));
        add("timezone", 2, 2, in -> TimestampFunctions.inZone(in.get(0), in.get(1)));
        add("strftime", 2, 2, in -> TimestampFunctions.format(in.get(0), in.get(1)));
        add("to_char", 1, 2, Scalars::toChar);
        add("dayname", x -> TimeTemplate.bind("dayname", x, "FMDay"));
        add("monthname", x -> TimeTemplate.bind("monthname", x, "FMMonth"));
        add("last_day", UnitArithmetic::lastDay);
        add("date_add", 2, 3, in -> in.size() == 2 ? Arithmetic.bind('+', in) : UnitArithmetic.add("date_add", in));
        add("dateadd timestampadd", 3, 3, in -> UnitArithmetic.add("dateadd", in));
        add("date_sub datesub", 2, 3, in -> in.size() == 2 ? Arithmetic.bind('-', in) : UnitArithmetic.wholeUnits(in));
        for (ChronoUnit unit : List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS)) {
            String name = "to_" + unit.name().toLowerCase(Locale.ROOT);
            add(name, count -> UnitArithmetic.duration(name, unit, count));
        }
        add(
                "add_months",
                2,
                2,
                in -> TimeArithmetic.addCalendar(
                        Calendar.moment("add_months", in.get(0)),
                        Numbers.integer("add_months", in.get(1)),
                        Constants.of(0L)));
        add("time_bucket date_bin", 2, 3, Buckets::bind);
        add("date_trunc datetrunc", 2, 2, Calendar::truncate);
        add("date_diff datediff timestampdiff", 3, 3, Calendar::difference);
        add("extract date_part datepart", 2, 2, in -> Calendar.extract(in.get(0), in.get(1)));
        Calendar.partNames().forEach(part -> add(part, x -> Calendar.extract(Constants.of(part), x)));

        add("dayofmonth", x -> apply("day", x));
        add("weekday", x -> apply("dow", x));
        add("weekofyear", x -> apply("week", x));
        add("lower", Strings::lower);
        add("upper", Strings::upper);
        add("trim btrim", 1, 2, in -> Substrings.trim(Substrings.Trim.TRIM, in));
        add("ltrim", 1, 2, in -> Substrings.trim(Substrings.Trim.LTRIM, in));
        add("rtrim", 1, 2, in -> Substrings.trim(Substrings.Trim.RTRIM, in));
        add("lpad", 2, 3, in -> Padding.pad(true, in));
        add("rpad", 2, 3, in -> Padding.pad(false, in));
        add("repeat", 2, 2, Padding::repeat);
        add("strpos instr", 2, 2, in -> Substrings.position("strpos", in.get(0), in.get(1)));
        add("position", 2, 2, in -> Substrings.position("position", in.get(1), in.get(0)));
        add("length len char_length", x -> ListColumn.isList(x.type()) ? Nesting.size(x) : Strings.length(x));
        add("list_value", 0, ANY, Nesting::list);
        add("list_contains array_contains", 2, 2, in -> Lists.contains(in.get(0), in.get(1)));
        add("||", 2, ANY, Strings::concat);
        add("concat", 1, ANY, Strings::concatSkippingNulls);
        add("concat_ws", 2, ANY, Strings::concatWithSeparator);
        add("substring substr", 2, 3, in -> Substrings.cut(Substrings.Cut.SUBSTRING, in));
        add("left", 2, 2, in -> Substrings.cut(Substrings.Cut.LEFT, in));
        add("right", 2, 2, in -> Substrings.cut(Substrings.Cut.RIGHT, in));
        add("split_part", 3, 3, Substrings::splitPart);
        add("replace", 3, 3, Substrings::replace);
        add("contains", 2, 2, in -> Substrings.test(Substrings.Test.CONTAINS, in));
        add("starts_with", 2, 2, in -> Substrings.test(Substrings.Test.STARTS_WITH, in));
        add("ends_with", 2, 2, in -> Substrings.test(Substrings.Test.ENDS_WITH, in));
        add("like", 2, 3, Like::bind);
        for (String name : List.of("regexp_matches", "regexp_like", "regexp_contains")) {
            add(name, 2, 3, in -> Regexes.test(name, false, in));
        }
        add("regexp_full_match", 2, 3, in -> Regexes.test("regexp_full_match", true, in));
        add("regexp_extract", 2, 4, Regexes::extract);
        add("regexp_replace", 3, 4, Regexes::replace);

        add("hash", 1, ANY, ValueHash::bind);
        add("md5", x -> Digests.bind("md5", "MD5", x));
        add("sha1", x -> Digests.bind("sha1", "SHA-1", x));
        add("sha256", x -> Digests.bind("sha256", "SHA-256", x));
    }

    /** The functions so far, which the manual lists, less those that stand for an operator or a keyword. */
    private static final List<String> NAMES = BY_NAME.keySet().stream()
            .filter(name -> name.matches("\\w+")
                    && !name.matches("is_distinct_from|in|and|or|not|is_null|case|negate|like|as_float64"))
            .toList();

    // What the other dialects are made of.
    static {
        add(
                "add_calendar_days",
                2,
                2,
                in -> TimeArithmetic.addCalendar(
                        Calendar.moment("CALENDAR DAY", in.get(0)),
                        Constants.of(0L),
                        Numbers.integer("CALENDAR DAY", in.get(1))));
        add("require", 5, 5, Checks::require);
        add("require_not_null", 3, 3, Checks::notNull);
        add("require_finite", 3, 3, Checks::finite);
        add("is_within", 3, 3, Checks::isWithin);
        add("nan_to_null", Absence::nanToNull);
        add("text_to_null", 2, 2, Absence::textToNull);
        add("is_blank", Absence::isBlank);
        add("nan_lowest_key", SurrogateKeys::nanLowest);
        add("utf16_key", SurrogateKeys::utf16);
        add("list_key", SurrogateKeys::list);
        add("to_number", Readings::toNumber);
        add("ecma", 2, ANY, EcmaFunctions::bind);
        add("read_year", Readings::year);
        add("read_time", Readings::time);
        add("named_struct", 0, ANY, Nesting::struct);
        add("struct_extract", 2, 2, Nesting::member);
        add("list_extract", 2, 2, Nesting::element);
        add("list_size", Nesting::size);
        add("choose", 2, ANY, Nesting::choose);
    }

    private Scalars() {}

    private static void add(String names, UnaryOperator<BoundExpr> binder) {
        add(names, 1, 1, in -> binder.apply(in.get(0)));
    }

    private static void add(String names, int fewest, int most, Function<List<BoundExpr>, BoundExpr> binder) {
        Stream.of(names.split(" ", -1)).forEach(name -> BY_NAME.put(name, new Entry(fewest, most, binder)));
    }

    private static void add(RealFunction function) {
        add(function.sqlName(), function::bind);
    }

    private static BoundExpr toChar(List<BoundExpr> operands) {
        BoundExpr value = operands.get(0);
        if (operands.size() == 1 || value.kind() == Kind.NULL) {
            return Casts.to(value, ValueType.TEXT);
        }
        String template = Constants.text("to_char", operands.get(1));
        return value.kind().isNumber()
                ? NumberTemplate.bind(value, template)
                : TimeTemplate.bind("to_char", value, template);
    }

    /** The functions that a request calls by name. */
    public static List<String> names() {
        return NAMES;
    }

    public static boolean has(String name) {
        return BY_NAME.containsKey(name);
    }

    public static BoundExpr apply(String name, BoundExpr... operands) {
        return apply(name, List.of(operands));
    }

    public static BoundExpr apply(String name, List<BoundExpr> operands) {
        Entry entry = Objects.requireNonNull(BY_NAME.get(name), name);
        if (operands.size() < entry.fewest || operands.size() > entry.most) {
            String wanted = entry.most == ANY
                    ? "at least " + entry.fewest
                    : entry.most > entry.fewest
                            ? entry.fewest + (entry.most > entry.fewest + 1 ? " to " : " or ") + entry.most
                            : "" + entry.most;
            throw new RequestException(name + " takes " + wanted + (wanted.endsWith("1") ? " argument" : " arguments")
                    + ", not " + operands.size());
        }
        BoundExpr result = entry.binder.apply(operands);
        return operands.size() > Fusion.WIDEST ? Fusion.of(result) : result;
    }
}
