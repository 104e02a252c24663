package dev.mullion.oracle;

import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Random statements that mix groups, windows and element-wise functions, and that mean the same in DuckDB. They grow from
 * templates, in which a word in angle brackets is a hole.
 *
 * <p>DuckDB's sort is not stable, so the unique {@code id} ends every order whose ties would show. Rounded values are only
 * results, and never keys or arguments.
 */
final class RandomQueries {
    private static final Pattern HOLE = Pattern.compile("<(\\w+)>");
    private static final List<String> TYPES = List.of("int", "float", "date", "stamp", "text", "bool");

    private final Random random;

    /** Gives what stands for a column of the input, by its name: itself, or among groups an aggregate. */
    private interface Scope extends Function<String, String> {}

    @SuppressWarnings("UnnecessaryLambda") // They are passed on, and never called by name.
    private final Scope rows = name -> "c_" + name;

    @SuppressWarnings("UnnecessaryLambda")
    private final Scope groups = name -> switch (name) {
        case "id", "offset" -> "min(c_" + name + ")";
        default -> exactAggregate(name, rows, "", true);
    };

    RandomQueries(long seed) {
        random = new Random(seed);
    }

    /** A column of each type, with nulls and ties; a unique one; and one of small offsets. */
    TestTable table() {
        int size = 1 + random.nextInt(40);
        Function<Supplier<Object>, List<Object>> column =
                value -> Stream.generate(() -> random.nextInt(6) == 0 ? null : value.get())
                        .limit(size)
                        .toList();
        LocalDate start = LocalDate.of(2024, 2, 25);
        return Tables.empty()
                .withColumn(
                        "c_id",
                        "int64",
                        IntStream.range(0, size)
                                .map(row -> row * 17 % 41)
                                .boxed()
                                .toList())
                .withColumn("c_offset", "int32", random.ints(size, 0, 4).boxed().toList())
                .withColumn("c_int", pick("int32", "int64"), column.apply(() -> random.nextInt(9) - 3))
                .withColumn("c_float", "float64", column.apply(() -> (random.nextInt(24) - 8) / 4.0))
                .withColumn("c_date", "date32", column.apply(() -> start.plusDays(random.nextInt(10))))
                .withColumn(
                        "c_stamp",
                        "timestamp[us]",
                        column.apply(() -> start.atStartOfDay().plusHours(7L * random.nextInt(24))))
                .withColumn(
                        "c_text",
                        pick("utf8", "dictionary<utf8>"),
                        column.apply(() -> pick("a1", "a22", "b-3", "Ab", "été", "")))
                .withColumn("c_bool", "bool", column.apply(random::nextBoolean));
    }

    String statement() {
        String source = "input";
        for (int depth = random.nextInt(3); depth > 0; depth--) {
            source = "(" + subquery(source) + ")";
        }
        String from = " FROM " + source + (chance(4) ? fill(" WHERE <bool> IS NOT FALSE", rows) : "");
        return switch (random.nextInt(8)) {
            case 0, 1, 2 -> "SELECT c_id, " + items(() -> window(rows)) + from + qualify(rows) + " ORDER BY c_id";
            case 3 -> "SELECT " + items(() -> aggregate(rows, "", true)) + from;
            case 4 ->
                "SELECT c_id, "
                        + fill(pick("max(", "count(DISTINCT ", "lag(", "first_value(") + "COLUMNS('_(.*t)$')) ", rows)
                        + "OVER (" + partition(rows) + fill("ORDER BY <order>) AS \"\\1_of_\\0\"", rows) + from
                        + " ORDER BY ALL";
            default -> grouped(from);
        };
    }

    private String grouped(String from) {
        String keys = fill("<key> AS k1, <key> AS k2", rows);
        boolean hasWindows = random.nextBoolean();
        String items = items(() -> hasWindows && random.nextBoolean() ? window(groups) : aggregate(rows, "", true));
        return "SELECT " + keys + ", " + items + from
                + " GROUP BY " + (hasWindows ? pick("1, 2", "k2, k1") : pick("ALL", "k1, 2"))
                + (chance(3) ? " HAVING (" + value("bool", groups) + ") IS NOT FALSE" : "")
                + (hasWindows ? qualify(groups) : "")
                + " ORDER BY " + pick("ALL", "k1 DESC, k2 NULLS FIRST", "min(c_id) LIMIT 5");
    }

    /** Has the input's columns, so that any select can read it. */
    private String subquery(String source) {
        boolean isGrouped = chance(3);
        Scope scope = isGrouped ? groups : rows;
        return Stream.concat(
                                Stream.of("id", "offset").map(name -> scope.apply(name) + " AS c_" + name),
                                TYPES.stream()
                                        .map(type -> (chance(4) ? exactWindow(type, scope) : scope.apply(type))
                                                + " AS c_" + type))
                        .collect(Collectors.joining(", ", "SELECT ", " FROM " + source))
                + (isGrouped ? fill(" GROUP BY <key>, c_id % 5", rows) : "");
    }

    private String items(Supplier<String> item) {
        return IntStream.rangeClosed(0, random.nextInt(3))
                .mapToObj(i -> item.get() + " AS r" + i)
                .collect(Collectors.joining(", "));
    }

    private String qualify(Scope scope) {
        return chance(5) ? " QUALIFY " + exactWindow("int", scope) + " IS DISTINCT FROM 1" : "";
    }

    private String window(Scope scope) {
        if (random.nextBoolean()) {
            return exactWindow(pick(TYPES), scope);
        } else if (chance(6)) {
            return fill(pick("percent_rank", "cume_dist") + "(ORDER BY <sort>)", scope) + aroundRow(scope);
        } else if (chance(8)) {
            // DuckDB extends a falling line wrongly, and cuts whole numbers after rounding errors: these rise, as
            // floats.
            return fill(
                    "fill(CASE WHEN <bool> THEN <id> * <id> / 4 END) OVER (" + partition(scope) + "ORDER BY <id>)",
                    scope);
        }
        return aggregate(scope, over(scope), false);
    }

    private String exactWindow(String type, Scope scope) {
        String value = "<" + type + ">";
        if (type.equals("int") && random.nextBoolean()) {
            return switch (random.nextInt(3)) {
                case 0 -> fill(pick("rank(ORDER BY <sort>)", "row_number(ORDER BY <order>)"), scope) + aroundRow(scope);
                case 1 -> fill("ntile(<offset> + 1 ORDER BY <order>)", scope) + aroundRow(scope);
                default -> fill(pick("ntile(<offset> + 1)", "row_number()"), scope) + ordered(scope, "");
            };
        }
        return switch (random.nextInt(6)) {
            case 0 ->
                fill(pick("lag(", "lead(") + value + pick("", ", <offset>", ", <offset>, " + value) + ")", scope)
                        + ordered(scope, "");
            case 1 ->
                fill(pick("lag(", "lead(") + value + pick("", ", 2") + " ORDER BY <order>)", scope) + aroundRow(scope);
            case 2 ->
                fill(
                                pick("first_value(@", "last_value(@", "nth_value(@, <offset> + 1")
                                                .replace("@", value) + " ORDER BY <order>"
                                        + pick(")", " IGNORE NULLS)"),
                                scope)
                        + over(scope);
            default -> exactAggregate(type, scope, over(scope), false);
        };
    }

    private String aggregate(Scope scope, String over, boolean isGroup) {
        if (chance(3)) {
            return exactAggregate(pick(TYPES), scope, over, isGroup);
        }
        String call = isGroup && chance(6)
                ? pick(
                        "percentile_cont(0.25) WITHIN GROUP (ORDER BY <float><direction>)",
                        "percentile_cont([0.5, 0.75]) WITHIN GROUP (ORDER BY <int>)")
                : pick(
                        "avg(<distinct><number>)",
                        "var_pop(<distinct><number>)",
                        "stddev_samp(<number>)",
                        "covar_pop(<int>, <float>)",
                        "median(<distinct><number>)",
                        "median(<date>)",
                        "median(<distinct><stamp>)",
                        "avg(<stamp>)",
                        "mad(<float>)",
                        "quantile_cont(<number>, [0.25, 0.5, 1])",
                        "quantile_cont(<stamp>, 0.25)",
                        "quantile_disc(<distinct><any>, [0.75, 0, 0.5])",
                        "product(<distinct><float>)",
                        "list(<any> ORDER BY <order>)",
                        "list(DISTINCT @ ORDER BY @<direction>)".replace("@", value(pick(TYPES), scope)));
        return fill(call + filter(), scope) + over;
    }

    private String exactAggregate(String type, Scope scope, String over, boolean isGroup) {
        List<String> calls = new ArrayList<>(List.of(
                "min(@)",
                "max(<distinct>@)",
                "arg_max(@, <id>)",
                "arg_min(@, <int> ORDER BY <order>)",
                "quantile_disc(<distinct>@, 0.5)",
                "any_value(@ ORDER BY <order>)",
                "mode(@ ORDER BY <order>)"));
        if (isGroup) {
            calls.addAll(List.of(
                    "first(@ ORDER BY <order>)",
                    "last(@ ORDER BY <order>)",
                    "percentile_disc(0.25) WITHIN GROUP (ORDER BY @<direction>)",
                    "mode() WITHIN GROUP (ORDER BY @<direction>)"));
        }
        List<String> own = switch (type) {
            case "int" ->
                List.of(
                        "count(*)",
                        "count(<distinct><any>)",
                        "count(DISTINCT (<any>, <any>))",
                        "sum(<distinct>@)",
                        "bit_xor(<distinct>@)");
            case "float" -> List.of("sum(<distinct>@)");
            case "text" -> List.of("string_agg(@, '|' ORDER BY <order>)", "median(@)");
            case "bool" -> List.of("bool_and(@)", "bool_or(<distinct>@)");
            default -> calls;
        };
        String call =
                fill(pick(random.nextBoolean() ? calls : own).replace("@", "<" + type + ">") + filter(), scope) + over;
        return type.equals("int") ? "(" + call + ")::bigint" : call;
    }

    private String filter() {
        return chance(5) ? " FILTER (WHERE <bool>)" : "";
    }

    /** Any frame. */
    private String over(Scope scope) {
        String exclusion = chance(4) ? " EXCLUDE " + pick("CURRENT ROW", "GROUP", "TIES") : "";
        String start = " OVER (" + partition(scope) + "ORDER BY ";
        return fill(
                switch (random.nextInt(6)) {
                    case 0 -> start + "<sort>)";
                    case 1 -> start + "<sort> GROUPS " + bounds("<count>") + exclusion + ")";
                    case 2 -> start + "<number><direction> RANGE " + bounds("<count>") + exclusion + ")";
                    case 3 ->
                        start + pick("<date>", "<stamp>") + " RANGE " + bounds("INTERVAL (<count>) DAY") + exclusion
                                + ")";
                    default -> start + "<order> ROWS " + bounds("<count>") + exclusion + ")";
                },
                scope);
    }

    private String bounds(String offset) {
        return "BETWEEN "
                + pick(
                                "UNBOUNDED PRECEDING AND CURRENT ROW",
                                "@ PRECEDING AND CURRENT ROW",
                                "@ PRECEDING AND @ FOLLOWING",
                                "UNBOUNDED PRECEDING AND @ PRECEDING",
                                "@ FOLLOWING AND UNBOUNDED FOLLOWING",
                                "CURRENT ROW AND @ FOLLOWING")
                        .replace("@", offset);
    }

    /** A frame that holds its row, and excludes none: DuckDB's rankings, lag and lead need that. */
    private String aroundRow(Scope scope) {
        return ordered(
                scope,
                " ROWS BETWEEN " + pick("UNBOUNDED", "<count>") + " PRECEDING AND " + pick("UNBOUNDED", "<count>")
                        + " FOLLOWING");
    }

    private String ordered(Scope scope, String frame) {
        return " OVER (" + partition(scope) + fill("ORDER BY <order>" + frame + ")", scope);
    }

    private String partition(Scope scope) {
        return random.nextBoolean() ? "" : fill("PARTITION BY " + pick("<bool> ", "<id> % 2 ", "<text> "), scope);
    }

    private String value(String type, Scope scope) {
        String column = scope.apply(type);
        if (!chance(4)) {
            return column;
        }
        return "("
                + fill(
                        switch (type) {
                            case "int" ->
                                pick(
                                        "<int> % 3",
                                        "position('a' IN <text>)",
                                        "date_sub('day', <stamp>, <stamp>)",
                                        "date_diff('day', <date>, <stamp>)",
                                        "isodow(<date>)");
                            case "float" -> pick("<float> + <int>", "coalesce(<float>, 1)");
                            case "date" -> pick("last_day(<date>)", "(<stamp>)::date");
                            case "stamp" ->
                                pick("date_trunc('day', <stamp>)::timestamp", "<stamp> + INTERVAL (<offset>) HOUR");
                            case "text" ->
                                pick(
                                        "regexp_extract(<text>, '([a-z])(\\d+)', 2)",
                                        "regexp_replace(<text>, '\\d', '[\\0]', 'g')",
                                        "lpad(<text>, 3, '*')",
                                        "left(md5(<text>), 1)",
                                        "dayname(<date>)",
                                        "monthname(<stamp>)");
                            default ->
                                pick(
                                        "regexp_matches(<text>, '^a.?', 'i')",
                                        "regexp_full_match(<text>, '\\w+')",
                                        "<int> > <float>",
                                        "list_contains([1, 2, 3], <int>)");
                        },
                        scope)
                + ")";
    }

    private String fill(String template, Scope scope) {
        return HOLE.matcher(template)
                .replaceAll(hole -> Matcher.quoteReplacement(
                        switch (hole.group(1)) {
                            case "id", "offset" -> scope.apply(hole.group(1));
                            case "count" -> pick(scope.apply("offset"), "2");
                            case "any" -> value(pick(TYPES), scope);
                            case "key" -> value(pick("int", "date", "text", "bool"), scope);
                            case "number" -> value(pick("int", "float"), scope);
                            case "distinct" -> pick("", "", "DISTINCT ");
                            case "direction" -> pick("", " DESC");
                            case "sort" -> fill("<any><direction>" + pick("", " NULLS FIRST"), scope);
                            case "order" -> fill(pick("<sort>, <id>", "<id><direction>"), scope);
                            default -> value(hole.group(1), scope);
                        }));
    }

    private boolean chance(int oneIn) {
        return random.nextInt(oneIn) == 0;
    }

    private String pick(String... choices) {
        return pick(List.of(choices));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
