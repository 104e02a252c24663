package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.oracle.CallCase.Modifier;
import dev.mullion.oracle.FrameCase.Unit;
import dev.mullion.testing.RandomColumns;
import dev.mullion.testing.RandomColumns.Spread;
import dev.mullion.testing.TestColumn;
import dev.mullion.testing.TestTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each function that DuckDB shares, on each type that it shares, over each kind of frame. */
class DuckDbWindowsTest {
    private static final List<String> TYPES = List.of(
            "int8",
            "int16",
            "int32",
            "int64",
            "uint8",
            "uint16",
            "uint32",
            "uint64",
            "float32",
            "float64",
            "decimal128(9, 2)",
            "decimal128(25, 6)",
            "date32",
            "timestamp[ms]",
            "timestamp[s]",
            "bool",
            "utf8",
            "utf8_view",
            "binary",
            "dictionary<utf8>");

    /** DuckDB's {@code sem} divides the population's deviation, and its {@code mode} takes the first of a tie. */
    private static final List<String> SHARED = Scenarios.FUNCTIONS.stream()
            .filter(name -> !name.matches("delta|pct_change|fill_.*|ewm_.*|weighted_avg|sem|mode"))
            .toList();

    static List<String> types() {
        return TYPES;
    }

    @ParameterizedTest
    @MethodSource("types")
    void agreesWithDuckDb(String type) throws Exception {
        Scenarios random = new Scenarios(type.hashCode());
        boolean numeric = RandomColumns.NUMBERS.contains(type);
        Map<String, String> types =
                Map.of("k0", type, "c", type, "a", type, "x", numeric ? type : "int32", "y", "float64");
        TestTable table =
                random.arranged(random.table(40, types, TYPES::contains, List.of(Spread.NARROW)), random.window());
        List<String> faults = new ArrayList<>();
        try (DuckDb duckDb = new DuckDb(table)) {
            if (type.contains("int")) {
                duckDb.execute("ALTER TABLE input ALTER k0 TYPE HUGEINT"); // Its RANGE bounds overflow the key's type.
            }
            for (String function : SHARED) {
                for (Unit unit : Unit.values()) {
                    CallCase call = Stream.generate(
                                    () -> withoutTies(random.call(function, table, random.window(), false)))
                            .filter(candidate -> isShared(candidate, unit))
                            .findFirst()
                            .orElseThrow();
                    compare(table, call, duckDb).ifPresent(faults::add);
                }
            }
        }
        assertThat(faults)
                .withFailMessage(() -> String.join("\n", faults) + "\n" + table)
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"int32", "float64", "date32", "timestamp[ms]"})
    void agreesOnOffsetsFromColumns(String key) throws Exception {
        Scenarios random = new Scenarios(key.hashCode());
        WindowCase window = new WindowCase(List.of("b"), List.of(random.key("k0")));
        TestTable table = random.table(
                60, Map.of("k0", key, "x", "int32", "y", "float64"), TYPES::contains, List.of(Spread.NARROW));
        PerRowScenario scenario = new PerRowScenario(random, random.arranged(table, window), window, false);
        List<CallCase> calls = PerRowScenario.FUNCTIONS.stream()
                .filter(SHARED::contains)
                .flatMap(function -> Stream.generate(() -> withoutTies(scenario.call(function, false)))
                        .filter(call -> isShared(call, call.frame().unit()))
                        .limit(2))
                .toList();
        List<String> faults = new ArrayList<>();
        try (DuckDb duckDb = new DuckDb(scenario.table())) {
            for (CallCase call : calls) {
                compare(scenario.table(), call, duckDb).ifPresent(faults::add);
            }
        }
        assertThat(faults).withFailMessage(() -> String.join("\n", faults)).isEmpty();
    }

    private static Optional<String> compare(TestTable table, CallCase call, DuckDb duckDb) throws Exception {
        Optional<List<Object>> slow = SlowEvaluator.evaluate(table, call);
        if (slow.isEmpty()) {
            return Optional.empty(); // DuckDB sums into 128 bits where we report an overflow.
        }
        TestColumn ours = table.sql(call.sql() + " AS r").column("r");
        Trial.assertResult(table, call, slow.get(), ours);
        List<Object> theirs = duckDb.evaluate(interpolatingInDoubles(call.sql()));
        // DuckDB rounds values to doubles before it takes their moments, which near 2^64 makes them all equal.
        TestColumn comparable = Scenarios.MOMENTS.contains(call.function())
                        && table.type("x").equals("uint64")
                ? table.sql(call.sql().replace("(x", "(x::DOUBLE") + " AS r").column("r")
                : ours;
        return IntStream.range(0, table.rowCount())
                .filter(row -> !DuckDb.agrees(comparable.values().get(row), theirs.get(row))
                        && !isKnownDifference(slow.get().get(row), theirs.get(row)))
                .mapToObj(row -> call + " is " + ours.values().get(row) + " on row " + row + ", but " + theirs.get(row)
                        + " in DuckDB")
                .findFirst();
    }

    /** DuckDB rounds an interpolated quantile to its input's type, where ours is a float64. */
    private static String interpolatingInDoubles(String call) {
        return call.replaceFirst("^((?:median|quantile_cont|mad)\\(\\w+)", "$1::DOUBLE");
    }

    /** The disagreements that the slow evaluator settles. */
    private static boolean isKnownDifference(Object slow, Object theirs) {
        boolean undefinedIsNan = slow == null && theirs instanceof Double number && !Double.isFinite(number);
        boolean bothRound = slow instanceof Estimate && Estimate.admits(slow, theirs);
        return undefinedIsNan || bothRound;
    }

    /** DuckDB's sort is not stable, so where the order of ties shows, the row number breaks them. */
    private static CallCase withoutTies(CallCase call) {
        boolean tiesShow = call.frame().unit() == Unit.ROWS || dependsOnOrder(call);
        return tiesShow && !hasDistance(call.frame()) ? call.over(call.window().thenBy("id"), call.frame()) : call;
    }

    private static boolean dependsOnOrder(CallCase call) {
        return call.function().matches("row_number|ntile|lag|lead|.*_value|arg_.*|list");
    }

    private static boolean hasDistance(FrameCase frame) {
        return frame.unit() == Unit.RANGE
                && Stream.of(frame.start(), frame.end())
                        .anyMatch(bound ->
                                bound != null && FrameCase.amount(bound).signum() != 0);
    }

    private static boolean isShared(CallCase call, Unit unit) {
        FrameCase frame = call.frame();
        boolean framed =
                Scenarios.AGGREGATES.contains(call.function()) || Scenarios.POSITIONS.contains(call.function());
        boolean backwards = frame.start() != null
                && frame.end() != null
                && FrameCase.amount(frame.start()).signum()
                        > FrameCase.amount(frame.end()).signum();
        boolean huge = Pattern.compile("\\d{10}")
                .matcher(call.sql().replaceAll("'.*?'", ""))
                .find();
        boolean distinctList = call.function().equals("list") && call.has(Modifier.DISTINCT);
        return (framed ? frame.unit() == unit : frame.equals(FrameCase.DEFAULT))
                && !backwards
                && !huge
                && !distinctList
                && !(dependsOnOrder(call) && hasDistance(frame));
    }
}
