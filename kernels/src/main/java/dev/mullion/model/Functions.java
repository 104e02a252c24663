package dev.mullion.model;

import dev.mullion.model.tree.CallSpec;
import dev.mullion.model.tree.Interval;
import dev.mullion.model.tree.Node;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.util.Arrays;
import java.util.Locale;

/** The typed API: columns, constants, sort keys and window functions. A {@code String} argument names a column. */
public final class Functions {
    private Functions() {}

    /** An input column or, failing that, an earlier output, by its exact name. */
    public static Expr col(String name) {
        return new Node.ColumnRef(name, true);
    }

    /** An integer constant. */
    public static Expr lit(long value) {
        return new Node.Literal(value);
    }

    /** A float64 constant. */
    public static Expr lit(double value) {
        return new Node.Literal(value);
    }

    /** A boolean constant. */
    public static Expr lit(boolean value) {
        return new Node.Literal(value);
    }

    /** A text constant. For a column, use {@link #col}. */
    public static Expr lit(String value) {
        return new Node.Literal(value);
    }

    /** An exact decimal constant. */
    public static Expr lit(BigDecimal value) {
        return new Node.Literal(value);
    }

    /** A date constant. */
    public static Expr lit(LocalDate value) {
        return new Node.Literal(value);
    }

    /** A time of day, as a constant. */
    public static Expr lit(LocalTime value) {
        return new Node.Literal(value);
    }

    /** A timestamp constant with no time zone. */
    public static Expr lit(LocalDateTime value) {
        return new Node.Literal(value);
    }

    /** A timestamp constant in UTC. */
    public static Expr lit(Instant value) {
        return new Node.Literal(value);
    }

    /** An interval of a fixed length, in which a day is 24 hours. */
    public static Expr lit(Duration value) {
        return new Node.Literal(Interval.of(value));
    }

    /** An interval of years, months and days, as SQL's {@code INTERVAL} writes it. */
    public static Expr lit(Period value) {
        return new Node.Literal(Interval.of(value));
    }

    /** SQL's {@code NULL}. */
    public static Expr nullValue() {
        return new Node.Literal(null);
    }

    /**
     * An interval whose days keep the time of day across a clock change, like SQL's {@code INTERVAL 1 CALENDAR DAY}.
     */
    public static Expr calendarInterval(Period value) {
        return new Node.Literal(Interval.ofCalendar(value));
    }

    /** SQL's {@code CASE}: {@code then} where the condition is true, {@code otherwise} where it is false or null. */
    public static Expr when(Expr condition, Expr then, Expr otherwise) {
        return scalar("case", condition, then, otherwise);
    }

    /** Any element-wise function by its SQL name, such as {@code scalar("ln", col("price"))}. */
    public static Expr scalar(String function, Expr... arguments) {
        return Node.Apply.of(function.toLowerCase(Locale.ROOT), arguments);
    }

    /** Any window function by its SQL name, with expressions as its arguments. */
    public static Call call(String function, Expr... arguments) {
        return CallSpec.of(function.toLowerCase(Locale.ROOT), arguments);
    }

    /** Sorts by the column, least first and nulls last. */
    public static SortKey asc(String column) {
        return col(column).asc();
    }

    /** Sorts by the column, greatest first and nulls last. */
    public static SortKey desc(String column) {
        return col(column).desc();
    }

    /** 1, 2, 3, 4: ties keep their input order. */
    public static Call rowNumber() {
        return call("row_number");
    }

    /** 1, 2, 2, 4. */
    public static Call rank() {
        return call("rank");
    }

    /** 1, 2, 2, 3. */
    public static Call denseRank() {
        return call("dense_rank");
    }

    /** {@code (rank - 1) / (rows - 1)}, and 0 for a single row. */
    public static Call percentRank() {
        return call("percent_rank");
    }

    /** The share of rows up to the last peer. */
    public static Call cumeDist() {
        return call("cume_dist");
    }

    /** The number of the row's bucket; sizes differ by at most one, larger ones first. */
    public static Call ntile(long buckets) {
        return call("ntile", lit(buckets));
    }

    /** The same, with each row's own number of buckets. */
    public static Call ntile(Expr buckets) {
        return call("ntile", buckets);
    }

    /** The value on the row before. */
    public static Call lag(String column) {
        return call("lag", col(column));
    }

    /** The value so many rows back, and null outside the partition. */
    public static Call lag(String column, long offset) {
        return call("lag", col(column), lit(offset));
    }

    /** {@code outside} stands in where the offset leaves the partition. */
    public static Call lag(String column, long offset, Expr outside) {
        return call("lag", col(column), lit(offset), outside);
    }

    /** The value as many rows back as each row says. A negative offset goes the other way, and a null one gives null. */
    public static Call lag(String column, Expr offset) {
        return call("lag", col(column), offset);
    }

    /** {@code outside} stands in where a row's offset leaves the partition. */
    public static Call lag(String column, Expr offset, Expr outside) {
        return call("lag", col(column), offset, outside);
    }

    /** The value on the row after. */
    public static Call lead(String column) {
        return call("lead", col(column));
    }

    /** The value so many rows ahead, and null outside the partition. */
    public static Call lead(String column, long offset) {
        return call("lead", col(column), lit(offset));
    }

    /** {@code outside} stands in where the offset leaves the partition. */
    public static Call lead(String column, long offset, Expr outside) {
        return call("lead", col(column), lit(offset), outside);
    }

    /** The value as many rows ahead as each row says. A negative offset goes the other way, and a null one gives null. */
    public static Call lead(String column, Expr offset) {
        return call("lead", col(column), offset);
    }

    /** {@code outside} stands in where a row's offset leaves the partition. */
    public static Call lead(String column, Expr offset, Expr outside) {
        return call("lead", col(column), offset, outside);
    }

    /** The value on the frame's first row. */
    public static Call firstValue(String column) {
        return call("first_value", col(column));
    }

    /** The value on the frame's last row, which in the default frame is the current row's last peer. */
    public static Call lastValue(String column) {
        return call("last_value", col(column));
    }

    /** The value on the frame's row {@code n}, counted from 1. */
    public static Call nthValue(String column, long n) {
        return call("nth_value", col(column), lit(n));
    }

    /** The same, with each row's own {@code n}. One that is null or below 1 gives null. */
    public static Call nthValue(String column, Expr n) {
        return call("nth_value", col(column), n);
    }

    /** The frame's first value that is not null. */
    public static Call anyValue(String column) {
        return call("any_value", col(column));
    }

    /** The change from the row before, as a float64: in days for dates and in seconds for timestamps. */
    public static Call delta(String column) {
        return call("delta", col(column));
    }

    /** As {@link #delta(String)}, from the row so many rows back. */
    public static Call delta(String column, long periods) {
        return call("delta", col(column), lit(periods));
    }

    /** The change from the row before as a fraction of that row's value; null where that is 0. */
    public static Call pctChange(String column) {
        return call("pct_change", col(column));
    }

    /** As {@link #pctChange(String)}, from the row so many rows back. */
    public static Call pctChange(String column, long periods) {
        return call("pct_change", col(column), lit(periods));
    }

    /** How many rows up to this one meet the condition. */
    public static Call conditionalTrueEvent(Expr condition) {
        return call("conditional_true_event", condition);
    }

    /** How often the value has changed up to this row. Nulls are passed over. */
    public static Call conditionalChangeEvent(String column) {
        return call("conditional_change_event", col(column));
    }

    /** The rows in the frame. */
    public static Call count() {
        return call("count");
    }

    /** The values in the frame that are not null. */
    public static Call count(String column) {
        return call("count", col(column));
    }

    /** The rows in the frame where the condition is true. */
    public static Call countIf(Expr condition) {
        return call("count_if", condition);
    }

    /** The total: exact for all but floats, and an error if it does not fit. */
    public static Call sum(String column) {
        return call("sum", col(column));
    }

    /** The arithmetic mean: a float64, or of dates and times a timestamp or time. */
    public static Call avg(String column) {
        return call("avg", col(column));
    }

    /** The geometric mean. */
    public static Call geomean(String column) {
        return call("geomean", col(column));
    }

    /** The value as a share of its partition's total; null where that is 0. */
    public static Call ratioToReport(String column) {
        return call("ratio_to_report", col(column));
    }

    /** The least value. */
    public static Call min(String column) {
        return call("min", col(column));
    }

    /** The greatest value. NaN is above infinity. */
    public static Call max(String column) {
        return call("max", col(column));
    }

    /** The sample variance; null for one value. */
    public static Call varSamp(String column) {
        return call("var_samp", col(column));
    }

    /** The population variance. */
    public static Call varPop(String column) {
        return call("var_pop", col(column));
    }

    /** The sample standard deviation; null for one value. */
    public static Call stddevSamp(String column) {
        return call("stddev_samp", col(column));
    }

    /** The population standard deviation. */
    public static Call stddevPop(String column) {
        return call("stddev_pop", col(column));
    }

    /** The standard error of the mean. */
    public static Call sem(String column) {
        return call("sem", col(column));
    }

    /** The values multiplied together, as a float64. */
    public static Call product(String column) {
        return call("product", col(column));
    }

    /** The sample skewness, corrected for bias; null below three values or if all are equal. */
    public static Call skewness(String column) {
        return call("skewness", col(column));
    }

    /** The excess kurtosis, which is 0 for a normal distribution. */
    public static Call kurtosis(String column) {
        return call("kurtosis", col(column));
    }

    /** The middle value, or the mean of the middle two. */
    public static Call median(String column) {
        return call("median", col(column));
    }

    /** The quantile at a fraction from 0 to 1, interpolated. */
    public static Call quantileCont(String column, double fraction) {
        return call("quantile_cont", col(column), lit(fraction));
    }

    /** The least value with at least this fraction of all at or below it. */
    public static Call quantileDisc(String column, double fraction) {
        return call("quantile_disc", col(column), lit(fraction));
    }

    /** A list of the interpolated quantiles at these fractions. */
    public static Call quantileCont(String column, double[] fractions) {
        return call("quantile_cont", col(column), listOf(fractions));
    }

    /** A list of the values at these fractions. */
    public static Call quantileDisc(String column, double[] fractions) {
        return call("quantile_disc", col(column), listOf(fractions));
    }

    private static Expr listOf(double[] values) {
        return scalar(
                "list_value", Arrays.stream(values).mapToObj(Functions::lit).toArray(Expr[]::new));
    }

    /** The median distance from the median. */
    public static Call mad(String column) {
        return call("mad", col(column));
    }

    /** The commonest value, and the least of them on a tie. */
    public static Call mode(String column) {
        return call("mode", col(column));
    }

    /** Shannon's entropy, in bits, of how often each value occurs. */
    public static Call entropy(String column) {
        return call("entropy", col(column));
    }

    /** The column's value on the row with the least key. */
    public static Call argMin(String column, String key) {
        return call("arg_min", col(column), col(key));
    }

    /** The column's value on the row with the greatest key. */
    public static Call argMax(String column, String key) {
        return call("arg_max", col(column), col(key));
    }

    /** {@code sum(column * weight) / sum(weight)}, over the rows that have both. */
    public static Call weightedAvg(String column, String weight) {
        return call("weighted_avg", col(column), col(weight));
    }

    /** The sample covariance of the rows that have both values; null for one pair. */
    public static Call covarSamp(String y, String x) {
        return call("covar_samp", col(y), col(x));
    }

    /** The population covariance of the rows that have both values. */
    public static Call covarPop(String y, String x) {
        return call("covar_pop", col(y), col(x));
    }

    /** Pearson's correlation; null if either side is constant. */
    public static Call corr(String y, String x) {
        return call("corr", col(y), col(x));
    }

    /** The slope of the least-squares line; null if {@code x} is constant. */
    public static Call regrSlope(String y, String x) {
        return call("regr_slope", col(y), col(x));
    }

    /** The least-squares line's value where {@code x} is 0. */
    public static Call regrIntercept(String y, String x) {
        return call("regr_intercept", col(y), col(x));
    }

    /** The share of the variance of {@code y} that the least-squares line explains; 1 if {@code y} is constant. */
    public static Call regrR2(String y, String x) {
        return call("regr_r2", col(y), col(x));
    }

    /** The sum of the squared deviations of {@code x}, over the rows that have both values. */
    public static Call regrSxx(String y, String x) {
        return call("regr_sxx", col(y), col(x));
    }

    /** The sum of the squared deviations of {@code y}, over the rows that have both values. */
    public static Call regrSyy(String y, String x) {
        return call("regr_syy", col(y), col(x));
    }

    /** The sum of the products of both deviations. */
    public static Call regrSxy(String y, String x) {
        return call("regr_sxy", col(y), col(x));
    }

    /** The rows that have both values. */
    public static Call regrCount(String y, String x) {
        return call("regr_count", col(y), col(x));
    }

    /** The mean of {@code x} on the rows that have both values. */
    public static Call regrAvgx(String y, String x) {
        return call("regr_avgx", col(y), col(x));
    }

    /** The mean of {@code y} on the rows that have both values. */
    public static Call regrAvgy(String y, String x) {
        return call("regr_avgy", col(y), col(x));
    }

    /** The running mean in which each new value has the weight {@code alpha}. */
    public static Call ewmMean(String column, double alpha) {
        return call("ewm_mean", col(column), lit(alpha));
    }

    /** The running mean in which weights halve with each half-life of the sort key. */
    public static Call ewmMean(String column, Duration halfLife) {
        return call("ewm_mean", col(column), lit(halfLife));
    }

    /** The standard deviation with the weights of {@link #ewmMean(String, double)}, corrected for bias. */
    public static Call ewmStddev(String column, double alpha) {
        return call("ewm_stddev", col(column), lit(alpha));
    }

    /** The square of {@link #ewmStddev}. */
    public static Call ewmVar(String column, double alpha) {
        return call("ewm_var", col(column), lit(alpha));
    }

    /** The running total in which each new value counts in full, and the earlier ones lose the share {@code alpha}. */
    public static Call ewmSum(String column, double alpha) {
        return call("ewm_sum", col(column), lit(alpha));
    }

    /** The running total in which values halve with each half-life of the sort key. */
    public static Call ewmSum(String column, Duration halfLife) {
        return call("ewm_sum", col(column), lit(halfLife));
    }

    /** The covariance with the weights of {@link #ewmMean(String, double)}, corrected for bias. */
    public static Call ewmCov(String y, String x, double alpha) {
        return call("ewm_cov", col(y), col(x), lit(alpha));
    }

    /** The correlation with the weights of {@link #ewmMean(String, double)}. */
    public static Call ewmCorr(String y, String x, double alpha) {
        return call("ewm_corr", col(y), col(x), lit(alpha));
    }

    /** Whether all values are true. */
    public static Call boolAnd(String column) {
        return call("bool_and", col(column));
    }

    /** Whether any value is true. */
    public static Call boolOr(String column) {
        return call("bool_or", col(column));
    }

    /** The bits that all of the integers have. */
    public static Call bitAnd(String column) {
        return call("bit_and", col(column));
    }

    /** The bits that any of the integers has. */
    public static Call bitOr(String column) {
        return call("bit_or", col(column));
    }

    /** The bits that an odd number of the integers have. */
    public static Call bitXor(String column) {
        return call("bit_xor", col(column));
    }

    /** The frame's values as a list, nulls included. */
    public static Call list(String column) {
        return call("list", col(column));
    }

    /** The frame's values as text, with the separator between them. */
    public static Call stringAgg(String column, Expr separator) {
        return call("string_agg", col(column), separator);
    }

    /** The value, or if it is null the one on the line between its neighbours, measured along the sort key. */
    public static Call fill(String column) {
        return call("fill", col(column));
    }

    /** The value, or if it is null the latest one before. */
    public static Call fillForward(String column) {
        return call("fill_forward", col(column));
    }

    /** The value, or if it is null the latest one at most so many rows back. */
    public static Call fillForward(String column, long mostRows) {
        return call("fill_forward", col(column), lit(mostRows));
    }

    /** The value, or if it is null the next one. */
    public static Call fillBackward(String column) {
        return call("fill_backward", col(column));
    }

    /** The value, or if it is null the next one at most so many rows ahead. */
    public static Call fillBackward(String column, long mostRows) {
        return call("fill_backward", col(column), lit(mostRows));
    }
}
