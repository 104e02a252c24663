package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The judge's own arithmetic, against answers that come from neither it nor the engine. */
class SlowEvaluatorTest {
    private static final WindowCase IN_INPUT_ORDER = new WindowCase(List.of(), List.of());
    private static final Pattern TRAILING_CALL =
            Pattern.compile("(\\w+)\\(([\\w, ]+)\\) OVER \\(ROWS (\\d+) PRECEDING\\) AS (\\w+)");

    @TestFactory
    Stream<DynamicTest> givesTheAnswersOfTheExactCases() throws IOException {
        try (InputStream in = getClass().getResourceAsStream("/cases/exact.jsonl")) {
            return new ObjectMapper()
                    .readerFor(JsonNode.class).<JsonNode>readValues(in).readAll().stream()
                            .map(test -> DynamicTest.dynamicTest(test.get("id").asText(), () -> check(test)));
        }
    }

    private static void check(JsonNode test) {
        TestTable table = Tables.empty();
        for (JsonNode column : test.get("columns")) {
            table = table.withColumn(
                    column.get("name").asText(),
                    column.get("type").asText(),
                    column.get("values").valueStream().map(JsonNode::asText).toList());
        }
        List<String> checked = new ArrayList<>();
        for (Matcher call = TRAILING_CALL.matcher(test.get("spec").asText()); call.find(); ) {
            FrameCase frame = new FrameCase(
                    FrameCase.Unit.ROWS, -Long.parseLong(call.group(3)), 0L, FrameCase.Exclusion.NO_OTHERS);
            List<Object> results = evaluate(table, IN_INPUT_ORDER, frame, call.group(1), (Object[])
                    call.group(2).split(", ", -1));
            List<Double> answers = test.get("expected")
                    .get(call.group(4))
                    .valueStream()
                    .map(value -> value.isNull() ? null : Double.valueOf(value.asText()))
                    .toList();
            if (test.get("tolerance").asDouble() == 0) {
                assertThat(results).isEqualTo(answers);
            } else {
                assertPins(results, answers);
            }
            checked.add(call.group(4));
        }
        assertThat(test.get("expected").fieldNames()).toIterable().containsExactlyElementsOf(checked);
    }

    /** The answers are Python's, from fractions, for x = 1, 2, 4, 9, 11 and y = 3, 1, 4, 1, 6. */
    @ParameterizedTest
    @CsvSource({
        "var_pop, 15.44",
        "var_samp, 19.3",
        "stddev_pop, 3.9293765408777",
        "stddev_samp, 4.39317652729776",
        "sem, 1.96468827043885",
        "skewness, 0.4670455327149488",
        "kurtosis, -2.4169776369835434",
        "covar_pop, 3.0",
        "covar_samp, 3.75",
        "corr, 0.4023892374872815",
        "regr_slope, 0.19430051813471502",
        "regr_intercept, 1.950777202072539",
        "regr_r2, 0.16191709844559585"
    })
    void momentsIgnoreAnOffset(String function, double answer) {
        long offset = function.equals("regr_intercept") ? 0 : 1L << 60;
        TestTable table = Tables.empty()
                .withColumn(
                        "x",
                        "int64",
                        Stream.of(1, 2, 4, 9, 11).map(x -> x + offset).toList())
                .with("y decimal128(9, 2)", 3, 1, 4, 1, 6);
        Object[] columns = function.matches("co.*|regr_.*") ? new Object[] {"y", "x"} : new Object[] {"x"};
        assertPins(whole(table, function, columns).subList(0, 1), List.of(answer));
    }

    @ParameterizedTest
    @CsvSource({
        "corr, 1, 1, NaN, 2,",
        "corr, NaN, 2, 1, 1,",
        "corr, 1, 2, Infinity, 2, NaN",
        "regr_slope, NaN, 2, 1, 1,",
        "regr_slope, 1, 1, Infinity, Infinity, NaN",
        "regr_r2, 1, 1, NaN, 2, NaN",
        "regr_r2, 1, 1, 1, 2, 1",
        "covar_pop, 1, 1, Infinity, 2, NaN",
        "weighted_avg, 1, 2, 1e300, -1e300,"
    })
    void pairsThatAreConstantOrNotFinite(String function, double y0, double y1, double x0, double x1, Double answer) {
        TestTable table = Tables.empty().with("y float64", y0, y1).with("x float64", x0, x1);
        assertThat(whole(table, function, "y", "x")).containsExactly(answer, answer);
    }

    @Test
    void onlyAnExactValueOverflows() {
        double most = Double.MAX_VALUE;
        TestTable table = Tables.empty().with("x float64", most, most, -most).with("y float64", 1e300, 1e300, 1e-300);
        assertThat(whole(table, "sum", "x")).containsOnly(most);
        assertThat(whole(table, "var_pop", "y"))
                .containsOnly(new Estimate(Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY));
        assertPins(whole(table, "product", "y"), List.of(1e300, 1e300, 1e300));
    }

    @Test
    void aWholeRankIgnoresTheInfinityBesideIt() {
        double[] values = new double[26];
        Arrays.setAll(values, i -> i <= 7 ? i : Double.POSITIVE_INFINITY);
        assertPins(List.of(SlowQuantiles.quantile(values, new BigDecimal("0.28"))), List.of(7.0));
    }

    /** The recurrence against the definition: every value's weight, written out. */
    @Test
    void exponentialsAreWeightedMoments() {
        BigDecimal alpha = new BigDecimal("0.3");
        List<BigDecimal> values =
                Stream.of(3, 7, -2, 40, 5, 5).map(BigDecimal::new).toList();
        List<BigDecimal> weights = new ArrayList<>();
        List<Double> means = new ArrayList<>();
        List<Double> deviations = new ArrayList<>();
        while (weights.size() < values.size()) {
            weights.replaceAll(BigDecimal.ONE.subtract(alpha)::multiply);
            weights.add(weights.isEmpty() ? BigDecimal.ONE : alpha);
            BigDecimal mean = BigDecimal.ZERO;
            BigDecimal squares = BigDecimal.ZERO;
            BigDecimal bias = BigDecimal.ONE;
            for (int i = 0; i < weights.size(); i++) {
                mean = mean.add(weights.get(i).multiply(values.get(i)));
                squares = squares.add(weights.get(i).multiply(values.get(i).pow(2)));
                bias = bias.subtract(weights.get(i).pow(2));
            }
            means.add(mean.doubleValue());
            deviations.add(
                    bias.signum() == 0
                            ? null
                            : Math.sqrt(squares.subtract(mean.pow(2))
                                    .divide(bias, MathContext.DECIMAL128)
                                    .doubleValue()));
        }
        TestTable table = Tables.empty().withColumn("x", "int64", values);
        assertPins(whole(table, "ewm_mean", "x", alpha), means);
        assertPins(whole(table, "ewm_stddev", "x", alpha), deviations);
    }

    @Test
    void aLongGapForgetsOnlyOnceItsWeightUnderflows() {
        TestTable table = Tables.empty()
                .with(
                        "t timestamp[s]",
                        "2025-01-01T00:00",
                        "2025-01-01T01:30",
                        "2025-01-01T02:00",
                        "2025-01-01T19:00",
                        "2025-01-03T00:00",
                        "2025-01-03T00:00:30",
                        "2025-01-05T00:00",
                        "2025-01-05T00:00")
                .with("x float64", 3, 7, "NaN", 1, 2, 4, 9, "NaN");
        WindowCase byTime = new WindowCase(List.of(), List.of(new KeyCase("t")));
        Duration minute = Duration.ofMinutes(1);
        // Half the mean square of 9's distances from 2 and 4, whose weights are sqrt(1/2) and the rest.
        double afterGap = Math.sqrt((49 * Math.sqrt(0.5) + 25 * (1 - Math.sqrt(0.5))) / 2);
        assertPins(
                evaluate(table, byTime, FrameCase.DEFAULT, "ewm_mean", "x", minute),
                List.of(3.0, 7.0, Double.NaN, Double.NaN, 2.0, 4 - Math.sqrt(2), 9.0, 9.0));
        assertPins(
                evaluate(table, byTime, FrameCase.DEFAULT, "ewm_stddev", "x", minute),
                Arrays.asList(
                        null,
                        2.8284271247461903,
                        Double.NaN,
                        Double.NaN,
                        Double.NaN,
                        Math.sqrt(2),
                        afterGap,
                        afterGap));
    }

    /** Besides the one excuse, this counts bounds that overflow at both ends, as a covariance's can if it cancels. */
    @Test
    void fewRowsAreExcused() {
        List<Object> deviations = new ArrayList<>();
        List<Object> moments = new ArrayList<>();
        for (int seed = 0; seed < 400; seed++) {
            Scenarios random = new Scenarios(new SplittableRandom(seed).nextLong());
            WindowCase window = random.window();
            TestTable table = random.arranged(random.table(25), window);
            deviations.addAll(SlowEvaluator.evaluate(table, random.call("ewm_stddev", table, window, false))
                    .orElseThrow());
            moments.addAll(
                    SlowEvaluator.evaluate(table, random.call(random.pick(Scenarios.MOMENTS), table, window, false))
                            .orElseThrow());
        }
        assertThat(shareExcused(deviations)).as("of ewm_stddev").isLessThan(0.01);
        assertThat(shareExcused(moments)).as("of the moments").isLessThan(0.001);
    }

    private static double shareExcused(List<Object> results) {
        long excused = results.stream()
                .filter(result -> Estimate.admits(result, Double.POSITIVE_INFINITY)
                        && Estimate.admits(result, Double.NEGATIVE_INFINITY))
                .count();
        return (double) excused / results.stream().filter(Objects::nonNull).count();
    }

    /** Each result admits its answer, and nothing that differs from a finite answer in the ninth digit. */
    private static void assertPins(List<Object> results, List<Double> answers) {
        assertThat(results).zipSatisfy(answers, (result, answer) -> {
            assertThat(Estimate.admits(result, answer))
                    .as("%s admits %s", result, answer)
                    .isTrue();
            if (answer != null && Double.isFinite(answer)) {
                assertThat(List.of(answer * (1 - 1e-9), answer * (1 + 1e-9)))
                        .noneMatch(wrong -> Estimate.admits(result, wrong));
            }
        });
    }

    private static List<Object> whole(TestTable table, String function, Object... arguments) {
        return evaluate(table, IN_INPUT_ORDER, FrameCase.DEFAULT, function, arguments);
    }

    private static List<Object> evaluate(
            TestTable table, WindowCase window, FrameCase frame, String function, Object... arguments) {
        return SlowEvaluator.evaluate(table, new CallCase(function, List.of(arguments), Set.of(), 0, window, frame))
                .orElseThrow();
    }
}
