package dev.mullion.testing;

import dev.mullion.model.U4;
import dev.mullion.model.tree.Interval;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Random values of any type. */
public final class RandomColumns {
    public static final List<String> INTEGERS =
            List.of("u4", "uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64");
    public static final List<String> NUMBERS = join(
            INTEGERS,
            "float16",
            "float32",
            "float64",
            "float64",
            "float64",
            "decimal128(9, 2)",
            "decimal128(38, 0)",
            "decimal128(25, 6)",
            "dictionary<int64>",
            "dictionary<int16, float64>");
    public static final List<String> INSTANTS = List.of(
            "date32",
            "date64",
            "timestamp[s]",
            "timestamp[ms]",
            "timestamp[us, UTC]",
            "timestamp[ns]",
            "timestamp[ms, America/New_York]",
            "timestamp[ns, +05:30]");
    public static final List<String> TEMPORAL =
            join(INSTANTS, "time[s]", "time[ms]", "time[us]", "time[ns]", "duration[s]", "duration[ns]");
    public static final List<String> KEYS = join(
            Stream.concat(NUMBERS.stream(), TEMPORAL.stream()).toList(),
            "bool",
            "utf8",
            "utf8",
            "large_utf8",
            "utf8_view",
            "binary",
            "large_binary",
            "binary_view",
            "fixed_size_binary(3)",
            "fixed_size_binary(16)",
            "dictionary<utf8>",
            "dictionary<uint16, utf8_view>",
            "dictionary<int64, date32>",
            "dictionary<decimal128(25, 6)>",
            "ordered_dictionary<utf8>");

    /** Types that lanes do not hold, and extension types. */
    public static final List<String> OPAQUE = List.of(
            "null",
            "decimal256(50, 2)",
            "interval[year_month]",
            "interval[day_time]",
            "interval[month_day_nano]",
            "list<int32>",
            "large_list<utf8>",
            "list_view<int16>",
            "large_list_view<utf8_view>",
            "fixed_size_list(2)<float32>",
            "list<list<bool>>",
            "list<dictionary<utf8>>",
            "struct<int8, utf8_view>",
            "struct<list<utf8>, struct<date32, null>>",
            "map<utf8, int32>",
            "sparse_union<int32, utf8>",
            "dense_union<float64, list<int8>>",
            "list<dense_union<int32, utf8>>",
            "run_end_encoded<int32, utf8>",
            "run_end_encoded<int16, int64>",
            "dictionary<list<int32>>",
            "extension(example.point)<struct<float64, float64>>",
            "extension(example.label)<utf8>");

    public static final List<String> ALL =
            Stream.concat(KEYS.stream(), OPAQUE.stream()).distinct().toList();

    /**
     * Prefixes around the 8 and 12 bytes where sorts and views change method, and letters that UTF-16 orders otherwise.
     */
    private static final List<String> PREFIXES =
            List.of("", "", "a", "seven b", "a shared prefix of 27 bytes", "é", "\uff5e", "😀");

    private static final long FEBRUARY_2024 = 1_708_992_000;

    /** How far apart values lie. */
    public enum Spread {
        /** Small numbers close together, whose sums are exact in floats. */
        NARROW,
        /** Fractions, several magnitudes, and keys too far apart to count into an array. */
        WIDE,
        /** Narrow values among the type's limits, NaN, infinities and negative zero. */
        EXTREME,
        /** Numbers close together and far from 0: near 2^60, 2^64, 1e15 or 30 digits and more, if the type has room. */
        OFFSET,
        /** Floats that share a scale whose square is out of range, or that are subnormal. */
        SCALED,
        /** Positive numbers of two decimals, which floats do not hold exactly. */
        PRICES,
        /** A few magnitudes far apart with both signs, so that large terms cancel and sums land on or beside ties. */
        CANCELLING;

        /** The spreads that try arithmetic. Types that they do not describe get narrow values. */
        public static final List<Spread> OF_NUMBERS = List.of(OFFSET, SCALED, PRICES, CANCELLING);
    }

    private final Random random;
    private final Spread spread;
    private final int distinct;

    /** Chooses the offset, scale or magnitudes that all values share. */
    private final int variant;

    /** A source of about {@code distinct} different values. */
    public RandomColumns(Random random, Spread spread, int distinct) {
        this.random = random;
        this.spread = spread;
        this.distinct = distinct;
        this.variant = Spread.OF_NUMBERS.contains(spread) ? random.nextInt(60) : 0;
    }

    /** A column of values drawn evenly or with skew, where nulls have the given share. */
    public TestColumn column(Field field, int rows, double nulls) {
        List<Object> pool = Stream.generate(() -> value(field))
                .limit(Math.min(distinct, 2L * rows))
                .toList();
        double skew = random.nextInt(4) == 0 ? 6 : 1;
        return new TestColumn(
                field,
                Stream.generate(() -> random.nextDouble() < nulls
                                ? null
                                : pool.get((int) (Math.pow(random.nextDouble(), skew) * pool.size())))
                        .limit(rows)
                        .toList());
    }

    private Object value(Field field) {
        ArrowType type = field.getType();
        List<Field> children = field.getChildren();
        boolean extreme = spread == Spread.EXTREME && random.nextInt(3) == 0;
        return switch (type.getTypeID()) {
            case Null -> null;
            case Bool -> random.nextBoolean();
            case Int ->
                U4.isU4(field)
                        ? (Object) random.nextLong(16)
                        : Values.fromBits(type, integer((ArrowType.Int) type, extreme));
            case FloatingPoint -> Values.of(field, floating(Values.width(type), extreme));
            case Decimal -> {
                BigInteger most = BigInteger.TEN
                        .pow(((ArrowType.Decimal) type).getPrecision())
                        .subtract(BigInteger.ONE);
                yield Values.fromBits(type, between(most.negate(), most, extreme, 25));
            }
            case Date, Time, Timestamp, Duration -> Values.fromBits(type, ticks(type, extreme));
            case Interval -> BigInteger.valueOf(random.nextInt());
            case Utf8, LargeUtf8, Utf8View -> text();
            case Binary, LargeBinary, BinaryView ->
                HexFormat.of().formatHex(text().getBytes(StandardCharsets.UTF_8)) + pick(List.of("", "", "00", "ff"));
            case FixedSizeBinary ->
                pick(List.of("00", "80")).repeat(Values.width(type) - 2)
                        + HexFormat.of().toHexDigits((short) small());
            case Struct -> children.stream().map(this::element).toList();
            case Union -> {
                int member = random.nextInt(children.size());
                yield List.of(member, value(children.get(member)));
            }
            case RunEndEncoded -> value(children.get(1));
            default ->
                Stream.generate(() -> element(children.get(0)))
                        .limit(type instanceof ArrowType.FixedSizeList fixed ? fixed.getListSize() : random.nextInt(4))
                        .toList();
        };
    }

    private Object element(Field field) {
        return field.isNullable() && random.nextInt(5) == 0 ? null : value(field);
    }

    private long small() {
        return random.nextLong(distinct + 2) - distinct / 3;
    }

    private BigInteger integer(ArrowType.Int type, boolean extreme) {
        BigInteger size = BigInteger.ONE.shiftLeft(type.getBitWidth());
        BigInteger least = type.getIsSigned() ? size.shiftRight(1).negate() : BigInteger.ZERO;
        return between(least, least.add(size).subtract(BigInteger.ONE), extreme, 1);
    }

    private BigInteger between(BigInteger least, BigInteger most, boolean extreme, int step) {
        if (extreme) {
            BigInteger near = BigInteger.valueOf(random.nextInt(3));
            return pick(List.of(
                    least.add(near), most.subtract(near), most.shiftRight(1).add(near)));
        }
        BigInteger value = switch (spread) {
            case WIDE -> new BigInteger(most.bitLength() * 7 / 8, random).multiply(BigInteger.valueOf(sign()));
            case OFFSET -> offset(least, most).add(BigInteger.valueOf(small()));
            case PRICES -> BigInteger.valueOf(cents());
            case CANCELLING ->
                random.nextBoolean()
                        ? most.shiftRight(4).multiply(BigInteger.valueOf(sign()))
                        : BigInteger.valueOf(small());
            default -> BigInteger.valueOf(small() * step);
        };
        return value.subtract(least)
                .mod(most.subtract(least).add(BigInteger.ONE))
                .add(least);
    }

    private BigInteger offset(BigInteger least, BigInteger most) {
        return least.signum() == 0
                ? most.subtract(BigInteger.valueOf(distinct + 2L))
                : shared(List.of(most.shiftRight(3), most.shiftRight(3), least.shiftRight(3), most.shiftRight(20)));
    }

    private double floating(int width, boolean extreme) {
        if (extreme) {
            double most = width == 2 ? 65_504 : width == 4 ? Float.MAX_VALUE : Double.MAX_VALUE;
            double least = width == 2 ? 0x1p-24 : width == 4 ? Float.MIN_VALUE : Double.MIN_VALUE;
            return pick(List.of(Double.NaN, Double.POSITIVE_INFINITY, 0.0, 0.0, most, least, Math.min(most, 3e35)))
                    * sign();
        }
        return switch (spread) {
            case WIDE -> random.nextGaussian() * Math.pow(10, random.nextInt(width) - 1);
            case OFFSET ->
                (width == 2 ? 200 : width == 4 ? 2e6 : shared(List.of(1e15, 1e15, -1e15, 1.76e12, 1e9)))
                        + small() / 10.0;
            case SCALED -> scaled(width);
            case PRICES -> cents() / 100.0;
            case CANCELLING -> sign() * magnitude(width);
            default -> small() / 4.0;
        };
    }

    /** Half of the columns have an offset too. */
    private double scaled(int width) {
        List<Double> scales = width == 2
                ? List.of(0x1p-20)
                : width == 4 ? List.of(1e-30, 1e25, 0x1p-143) : List.of(1e-200, 1e200, 0x1p-1068, 0x1p-1022, 1e290);
        return (random.nextGaussian() + (width > 2 && variant >= 30 ? 1e6 : 0)) * shared(scales);
    }

    private double magnitude(int width) {
        if (width < 8) {
            return pick(width == 2 ? List.of(0x1p-24, 0.1, 1.0, 6e4) : List.of(1e-30, 0.1, 1.0, 0x1p53, 4e16, 1e30));
        }
        return pick(shared(List.of(
                List.of(0.1, 1.0, 3.0, 4e16),
                List.of(0x1p-53, 0x1p-106, 1.0, Math.nextUp(1.0), 3.0, 0x1p53),
                List.of(1e-300, 1e-100, 0.1, 1.0, 0x1p53, 1e100, 1e299),
                List.of(Math.scalb(random.nextDouble(), random.nextInt(-60, 60)), 1e18),
                List.of(Math.scalb(random.nextDouble(), random.nextInt(-1074, 990)), 1e299))));
    }

    private long cents() {
        return random.nextLong(1, 50_000);
    }

    private int sign() {
        return random.nextBoolean() ? 1 : -1;
    }

    private <T> T shared(List<T> choices) {
        return choices.get(variant % choices.size());
    }

    /** Instants lie around a leap day and the start of summer time, where calendar arithmetic is hardest. */
    private BigInteger ticks(ArrowType type, boolean extreme) {
        long nanosPerTick = Values.nanosPerTick(type).longValue();
        long ticksPerDay = 86_400_000_000_000L / nanosPerTick;
        long limit =
                Values.width(type) == 4 ? Integer.MAX_VALUE : nanosPerTick == 1_000_000_000 ? 1L << 50 : Long.MAX_VALUE;
        long ticks = extreme ? pick(List.of(limit - random.nextInt(3), -limit - 1 + random.nextInt(3), -1L)) : 0;
        if (type instanceof ArrowType.Date) {
            long day =
                    extreme ? ticks / ticksPerDay : FEBRUARY_2024 / 86_400 + small() * (spread == Spread.WIDE ? 97 : 1);
            return BigInteger.valueOf(day * ticksPerDay);
        }
        if (!extreme) {
            ticks = spread == Spread.WIDE
                    ? random.nextLong(-40 * ticksPerDay, 40 * ticksPerDay)
                    : small() * (ticksPerDay / 48) * pick(List.of(1, 1, 13));
            ticks += type instanceof ArrowType.Timestamp ? FEBRUARY_2024 / 86_400 * ticksPerDay : 0;
        }
        return BigInteger.valueOf(type instanceof ArrowType.Time ? Math.floorMod(ticks, ticksPerDay) : ticks);
    }

    private String text() {
        String suffix = random.nextInt(8) == 0 ? "" : Long.toString(small(), 36);
        return spread != Spread.WIDE && spread != Spread.EXTREME
                ? suffix
                : pick(PREFIXES) + suffix + (spread == Spread.EXTREME ? pick(List.of("", "\0")) : "");
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> join(List<String> first, String... more) {
        return Stream.concat(first.stream(), Stream.of(more)).toList();
    }
}
