package dev.mullion.engine.scalar;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.SqlTypes;
import dev.mullion.engine.scalar.number.Divisor;
import dev.mullion.engine.scalar.text.Texts;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The loops on numbers against BigDecimal, Math and the language's operators. */
class NumberLoopsTest {
    private static final List<ValueType> TYPES = Stream.of(
                    "boolean",
                    "tinyint",
                    "u4",
                    "uint32",
                    "bigint",
                    "uint64",
                    "real",
                    "double",
                    "decimal(4, 0)",
                    "decimal(18, 2)",
                    "decimal(19, 7)",
                    "decimal(38, 18)",
                    "decimal(38, 25)")
            .map(SqlTypes::named)
            .toList();

    private final Sample sample = new Sample(2, 1000);
    private final BoundExpr integers = sample.longs(ValueType.INT64, sample::anyLong);
    private final BoundExpr doubles = sample.doubles();

    @Test
    void aDivisorDividesAsTheOperatorDoes() {
        for (int round = 0; round < 100_000; round++) {
            long value = Math.max(1, sample.anyLong() & Long.MAX_VALUE);
            long dividend = sample.anyLong();
            Divisor divisor = new Divisor(value);
            assertEquals(dividend / value, divisor.divide(dividend));
            assertEquals(Math.floorDiv(dividend, value), divisor.floorDiv(dividend));
        }
    }

    @Test
    void casts() {
        for (BoundExpr column : exactAnd(doubles)) {
            TYPES.forEach(type -> sample.checkFastPaths(Casts.to(column, type)));
            sample.checkFastPaths(Casts.to(column, ValueType.TEXT));
        }
        BoundExpr texts = sample.texts(() -> sample.oneOf("", "", "", "-", "0", "+", " ", ".")
                + sample.oneOf(
                        Texts.format(sample.anyDouble()), "" + sample.anyLong(), "" + sample.anyLong(), "", "0", "0.45")
                + sample.oneOf("", "", "", "", ".", ".5", "5", "e1", ":", "é"));
        TYPES.forEach(type -> sample.checkFastPaths(Casts.to(texts, type)));
    }

    @Test
    void floatsAreWrittenWithTheDigitsThatJavaGivesThem() {
        Sample many = new Sample(3, 100_000);
        many.checkFastPaths(Casts.to(many.doubles(), ValueType.TEXT));
    }

    @Test
    void aListOfIntegersThatLieClose() {
        for (long least : List.of(-40L, 1L << 40, Long.MIN_VALUE, Long.MAX_VALUE - 70)) {
            BoundExpr near = sample.longs(ValueType.INT64, () -> least + sample.anyLong() % 100);
            List<Long> members =
                    LongStream.range(0, 11).mapToObj(i -> least + 7 * i).toList();
            for (BoundExpr subject : List.of(near, integers)) {
                Object[] arguments =
                        Stream.concat(Stream.of(subject), members.stream()).toArray();
                sample.check("in", values -> members.contains((Long) values.get(0)), arguments);
            }
        }
    }

    @Test
    void exactArithmetic() {
        for (BoundExpr column : exactAnd(Constants.of(7L))) {
            for (String operator : List.of("+", "-", "*", "%", "//")) {
                sample.checkFastPaths(Sample.call(operator, sample.longs(ValueType.INT64, sample::anyLong), column));
                sample.checkFastPaths(Sample.call(operator, sample.decimals(2), column));
            }
            for (String name : List.of("round", "trunc")) {
                LongStream.of(-19, -18, -2, 0, 1)
                        .forEach(digits -> sample.checkFastPaths(Sample.call(name, column, digits)));
            }
            sample.checkFastPaths(Sample.call("floor", column));
            sample.checkFastPaths(Sample.call("ceil", column));
        }
        sample.check("abs", in -> (long) in.get(0) == Long.MIN_VALUE ? null : Math.abs((long) in.get(0)), integers);
    }

    @Test
    void functionsOfFloats() {
        check("abs", Math::abs);
        check("sqrt", Math::sqrt);
        check("radians", Math::toRadians);
        check("degrees", Math::toDegrees);
        check("sign", x -> (long) Math.signum(x));
        check("isnan", x -> x.isNaN());
        check("isinf", x -> x.isInfinite());
        check("isfinite", Double::isFinite);
        check("floor", Math::floor);
        check("ceil", Math::ceil);
        check("round", x -> whole(x, RoundingMode.HALF_UP));
        check("trunc", x -> whole(x, RoundingMode.DOWN));
        sample.check("pow", in -> Math.pow((double) in.get(0), 2), doubles, 2.0);
        BoundExpr twos = sample.longs(ValueType.INT64, () -> 2);
        sample.check("pow", in -> (double) in.get(0) * (double) in.get(0), doubles, twos);
        sample.check("%", in -> (double) in.get(0) % (double) in.get(1), doubles, sample.doubles());
    }

    @Test
    void comparisonsAndMembership() {
        BoundExpr texts =
                sample.texts(() -> "a".repeat(sample.oneOf(0, 7, 15, 23)) + sample.oneOf("", "a", "b", "é", "\0"));
        BoundExpr unsigned = sample.longs(ValueType.UINT64, sample::anyLong);
        for (List<BoundExpr> pair : List.of(
                List.of(integers, sample.longs(ValueType.INT64, sample::anyLong)),
                List.of(unsigned, sample.longs(ValueType.UINT64, sample::anyLong)),
                List.of(doubles, sample.doubles()),
                List.of(Constants.of(0.0), doubles),
                List.of(doubles, doubles),
                List.of(sample.decimals(2), sample.decimals(2)),
                List.of(
                        texts,
                        Sample.call("right", texts, sample.longs(ValueType.INT64, () -> sample.oneOf(-1, 8, 30)))))) {
            for (String operator : List.of("<", "<=", "=", "<>", ">=", ">")) {
                sample.check(operator, in -> operator.contains(order(in.get(0), in.get(1))), pair.toArray());
            }
        }
        Object[] items = Stream.concat(
                        Stream.of(integers), LongStream.range(-3, 3000).boxed())
                .toArray();
        sample.check("in", in -> in.lastIndexOf(in.get(0)) > 0, items);
        sample.check(
                "in",
                in -> in.lastIndexOf(in.get(0)) > 0,
                texts,
                "",
                "b",
                "é",
                "c",
                "d",
                "e",
                "aaaaaaaa",
                "a".repeat(23));
    }

    @Test
    void choicesAmongColumnsWithoutNulls() {
        BoundExpr a = Sample.call("coalesce", integers, 1L);
        BoundExpr b = Sample.call("coalesce", sample.longs(ValueType.INT64, sample::anyLong), 1L);
        sample.check("case", in -> in.get((boolean) in.get(0) ? 1 : 2), Sample.call("<", a, b), a, b);
        sample.check("nullif", in -> in.get(0).equals(in.get(1)) ? null : in.get(0), integers, b);
    }

    @Test
    void choicesAmongColumnsWithNulls() {
        Sample odd = new Sample(4, 1003);
        BoundExpr condition = odd.longs(ValueType.BOOLEAN, () -> odd.random.nextInt(2));
        for (List<BoundExpr> pair :
                List.of(List.of(odd.doubles(), odd.doubles()), List.of(odd.decimals(2), odd.decimals(2)))) {
            BoundExpr a = pair.get(0);
            BoundExpr b = pair.get(1);
            odd.checkWithNulls("case", in -> in.get(Boolean.TRUE.equals(in.get(0)) ? 1 : 2), condition, a, b);
            odd.checkWithNulls("case", in -> in.get(Boolean.TRUE.equals(in.get(0)) ? 1 : 2), condition, null, b);
            odd.checkWithNulls("coalesce", in -> in.get(in.get(0) == null ? 1 : 0), a, b);
        }
    }

    @Test
    void extremesSkipNullsAndKeepTheFirstOfEquals() {
        for (List<BoundExpr> pair : List.of(
                List.of(integers, sample.longs(ValueType.INT64, sample::anyLong)),
                List.of(
                        sample.longs(ValueType.UINT64, sample::anyLong),
                        sample.longs(ValueType.UINT64, sample::anyLong)),
                List.of(doubles, sample.doubles()),
                List.of(doubles, Constants.of(-0.0)))) {
            BoundExpr a = pair.get(0);
            BoundExpr b = pair.get(1);
            BoundExpr either = Sample.call("coalesce", a, b);
            sample.checkSame(Sample.call("case", Sample.call(">", b, a), b, either), Sample.call("greatest", a, b));
            sample.checkSame(Sample.call("case", Sample.call("<", b, a), b, either), Sample.call("least", a, b));
        }
    }

    private static String order(Object a, Object b) {
        int sign = a instanceof Double x
                ? Double.compare(x + 0.0, (double) b + 0.0)
                : a instanceof String text
                        ? text.compareTo((String) b)
                        : new BigDecimal(a.toString()).compareTo(new BigDecimal(b.toString()));
        return sign < 0 ? "<" : sign > 0 ? ">" : "=";
    }

    private static double whole(double x, RoundingMode mode) {
        return Double.isFinite(x)
                ? Math.copySign(new BigDecimal(x).setScale(0, mode).doubleValue(), x)
                : x;
    }

    private void check(String name, Function<Double, Object> definition) {
        sample.check(name, in -> definition.apply((Double) in.get(0)), doubles);
    }

    private List<BoundExpr> exactAnd(BoundExpr other) {
        return List.of(
                integers,
                sample.longs(ValueType.UINT64, sample::anyLong),
                sample.decimals(3),
                sample.decimals(18),
                other);
    }
}
