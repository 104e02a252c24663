package dev.mullion.io.parquet.write;

import static dev.mullion.io.parquet.write.Tables.field;
import static dev.mullion.io.parquet.write.Tables.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.io.ParquetCompression;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Seeded columns of any type and depth, in batches of any size, read back by parquet-java. */
class RandomTablesTest extends WriterTest {
    private static final List<ArrowType> LEAVES = List.of(
            new ArrowType.Bool(),
            new ArrowType.Int(8, true),
            new ArrowType.Int(16, false),
            new ArrowType.Int(32, true),
            new ArrowType.Int(32, false),
            new ArrowType.Int(64, true),
            new ArrowType.Int(64, false),
            new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE),
            new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE),
            new ArrowType.Decimal(7, 2, 128),
            new ArrowType.Decimal(38, 0, 128),
            new ArrowType.Decimal(76, 10, 256),
            new ArrowType.Timestamp(TimeUnit.NANOSECOND, "UTC"),
            new ArrowType.Utf8(),
            new ArrowType.LargeUtf8(),
            new ArrowType.Utf8View(),
            new ArrowType.Binary(),
            new ArrowType.BinaryView(),
            new ArrowType.FixedSizeBinary(3));

    private static final List<ArrowType> LISTS = List.of(
            new ArrowType.List(),
            new ArrowType.LargeList(),
            new ArrowType.ListView(),
            new ArrowType.LargeListView(),
            new ArrowType.FixedSizeList(2));

    private final Random random = new Random(13);

    /** How many values each leaf draws from, and how often one that may be null is. */
    private int variety;

    private double nullShare;

    @Test
    void flatColumnsOfFewAndOfManyValues() throws IOException {
        for (ArrowType type : LEAVES) {
            for (int kinds : new int[] {300, Integer.MAX_VALUE}) {
                variety = kinds;
                Path file = verify(field("x", type), kinds == 300 ? 5000 : 18_000);
                assertThat(firstChunk(file).getStatistics().hasNonNullValue())
                        .as("%s", type)
                        .isTrue();
            }
        }
    }

    @Test
    void nestedColumns() throws IOException {
        for (int round = 0; round < 120; round++) {
            variety = 1 << random.nextInt(20);
            verify(randomField("x", 1 + round % 5), round % 20 == 0 ? 9000 : random.nextInt(200));
        }
    }

    private Path verify(Field field, int rows) throws IOException {
        nullShare = new double[] {0, 0.01, 0.3}[random.nextInt(3)];
        List<@Nullable Object> values = values(field, rows);
        List<List<@Nullable Object>> batches = new ArrayList<>();
        for (int from = 0; from < rows; ) {
            int to = Math.min(rows, from + random.nextInt(1 << random.nextInt(15)));
            batches.add(values.subList(from, to));
            from = to;
        }
        ParquetCompression compression = pick(List.of(ParquetCompression.values()));
        Path file = write(Tables.of(field, batches, allocator), compression);
        assertThat(Oracle.values(file)).as("%s", field).isEqualTo(values);
        return file;
    }

    private Field randomField(String name, int depth) {
        boolean nullable = random.nextInt(4) > 0;
        if (depth == 0) {
            return random.nextInt(20) == 0
                    ? field(name, new ArrowType.Null())
                    : new Field(name, new FieldType(nullable, pick(LEAVES), null), null);
        }
        Field child = randomField("a", depth - 1);
        return switch (random.nextInt(4)) {
            case 0 ->
                new Field(
                        name,
                        new FieldType(nullable, new ArrowType.Struct(), null),
                        List.of(child, randomField("b", random.nextInt(depth))));
            case 1 ->
                new Field(
                        name,
                        new FieldType(nullable, new ArrowType.Map(false), null),
                        List.of(required("entries", new ArrowType.Struct(), required("key", pick(LEAVES)), child)));
            default -> new Field(name, new FieldType(nullable, pick(LISTS), null), List.of(child));
        };
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private List<@Nullable Object> values(Field field, int count) {
        return IntStream.range(0, count).mapToObj(i -> value(field)).toList();
    }

    private @Nullable Object value(Field field) {
        ArrowType type = field.getType();
        if (type instanceof ArrowType.Null || (field.isNullable() && random.nextDouble() < nullShare)) {
            return null;
        } else if (type instanceof ArrowType.Struct) {
            return field.getChildren().stream().map(this::value).toList();
        } else if (!field.getChildren().isEmpty()) {
            return values(field.getChildren().get(0), type instanceof ArrowType.FixedSizeList ? 2 : random.nextInt(4));
        }
        return leaf(type, new Random(random.nextInt(variety) * 0x9E3779B97F4A7C15L));
    }

    private static Object leaf(ArrowType type, Random source) {
        if (type instanceof ArrowType.Int integer) {
            int spare = Long.SIZE - integer.getBitWidth();
            // parquet-java gives the widest unsigned integers as signed ones.
            return integer.getIsSigned() || spare <= Integer.SIZE
                    ? source.nextLong() >> spare
                    : source.nextLong() >>> spare;
        } else if (type instanceof ArrowType.FloatingPoint floating) {
            double value = source.nextGaussian();
            return floating.getPrecision() == FloatingPointPrecision.SINGLE ? (Object) (float) value : (Object) value;
        } else if (type instanceof ArrowType.Decimal decimal) {
            BigInteger digits = new BigInteger(256, source).mod(BigInteger.TEN.pow(decimal.getPrecision()));
            return new BigDecimal(source.nextBoolean() ? digits : digits.negate(), decimal.getScale());
        }
        return switch (type.getTypeID()) {
            case Bool -> source.nextBoolean();
            case Timestamp -> source.nextLong() >> 40;
            case Utf8, LargeUtf8, Utf8View -> {
                int[] points = source.ints(source.nextInt(40), 0, 4)
                        .map(i -> new int[] {'a', 'b', 'é', 0x1F600}[i])
                        .toArray();
                yield new String(points, 0, points.length);
            }
            default -> {
                byte[] bytes = new byte[type instanceof ArrowType.FixedSizeBinary ? 3 : source.nextInt(20)];
                source.nextBytes(bytes);
                yield HexFormat.of().formatHex(bytes);
            }
        };
    }
}
