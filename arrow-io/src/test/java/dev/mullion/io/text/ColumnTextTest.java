package dev.mullion.io.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.io.ArrowFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The bytes of many rows are the strings of each. */
class ColumnTextTest {
    private static final int ROWS = 3000;

    private final BufferAllocator allocator = Mullion.newAllocator(256 << 20);
    private final Random random = new Random(13);

    @AfterEach
    void closeAllocator() {
        allocator.close();
    }

    static Stream<ArrowType> randomValues() {
        return Stream.of(
                new ArrowType.Int(8, true),
                new ArrowType.Int(16, false),
                new ArrowType.Int(32, false),
                new ArrowType.Int(64, true),
                new ArrowType.Int(64, false),
                new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE),
                new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE),
                new ArrowType.Decimal(38, 0, 128),
                new ArrowType.Decimal(38, 7, 128),
                new ArrowType.Date(DateUnit.DAY),
                new ArrowType.Date(DateUnit.MILLISECOND),
                new ArrowType.Time(TimeUnit.SECOND, 32),
                new ArrowType.Time(TimeUnit.NANOSECOND, 64),
                new ArrowType.Timestamp(TimeUnit.SECOND, "Europe/Amsterdam"),
                new ArrowType.Timestamp(TimeUnit.MILLISECOND, "-03:30"),
                new ArrowType.Timestamp(TimeUnit.MICROSECOND, null),
                new ArrowType.Timestamp(TimeUnit.NANOSECOND, "UTC"));
    }

    @ParameterizedTest
    @MethodSource
    void randomValues(ArrowType type) {
        Field field = Field.nullable("v", type);
        try (BaseFixedWidthVector vector = (BaseFixedWidthVector) field.createVector(allocator)) {
            vector.allocateNew(ROWS);
            for (int row = 0; row < ROWS; row += random.nextInt(1, 3)) {
                setRandom(vector, row);
            }
            vector.setValueCount(ROWS);
            assertSameText(field, vector, new DictionaryProvider.MapDictionaryProvider());
        }
    }

    @Test
    void everyPowerOfTwo() {
        Field field = Field.nullable("v", new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE));
        try (Float8Vector vector = new Float8Vector(field, allocator)) {
            for (int row = 0; row < 2000; row++) {
                vector.setSafe(row, Math.scalb(1.0, row - 1000));
            }
            vector.setValueCount(2000);
            assertSameText(field, vector, new DictionaryProvider.MapDictionaryProvider());
        }
    }

    private void setRandom(BaseFixedWidthVector vector, int row) {
        long bits = row == 0 ? Long.MIN_VALUE : random.nextLong() >> random.nextInt(Long.SIZE);
        double digits = random.nextBoolean() ? random.nextGaussian() : random.nextInt(-100, 100);
        double real = row % 50 == 1
                ? Math.scalb(1.0, random.nextInt(-70, 30))
                : digits / Math.pow(10, random.nextInt(-18, 25));
        if (vector instanceof Float8Vector doubles) {
            doubles.set(row, row % 10 == 0 ? Double.longBitsToDouble(random.nextLong()) : real);
        } else if (vector instanceof Float4Vector floats) {
            floats.set(row, (float) real);
        } else {
            vector.setIndexDefined(row);
            for (int i = 0, width = vector.getTypeWidth(); i < width; i++) {
                vector.getDataBuffer().setByte((long) width * row + i, (int) (bits >> Math.min(63, Byte.SIZE * i)));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"layouts/every-type.arrow", "producers/polars-categorical-zstd.arrow"})
    void everyType(String name) throws IOException {
        try (ArrowReader table = ArrowFiles.open(Path.of("src/test/resources", name), allocator)) {
            VectorSchemaRoot root = table.getVectorSchemaRoot();
            assertThat(table.loadNextBatch()).isTrue();
            for (int i = 0; i < root.getFieldVectors().size(); i++) {
                assertSameText(root.getSchema().getFields().get(i), root.getVector(i), table);
            }
        }
    }

    /** Before Java 19, a string may have a digit more than its float needs. */
    private static void assertSameText(Field field, FieldVector vector, DictionaryProvider dictionaries) {
        Cells.Column strings = Cells.of(field, vector, dictionaries);
        for (int first = 0; first < 2; first++) {
            Lane lane = new ColumnText(field, vector, dictionaries)
                    .write(first, vector.getValueCount() - first, new Lane());
            for (int row = first; row < vector.getValueCount(); row++) {
                long span = lane.values()[row - first];
                String text = lane.valid()[row - first] == 0
                        ? null
                        : new String(lane.bytes(), Lane.spanStart(span), Lane.spanLength(span), UTF_8);
                String expected = strings.text(row);
                if (text == null
                        || text.length() >= Objects.toString(expected).length()
                        || !isSameFloat(vector, row, text)) {
                    assertThat(text).as("%s", field).isEqualTo(expected);
                }
            }
        }
    }

    private static boolean isSameFloat(FieldVector vector, int row, String text) {
        return (vector instanceof Float8Vector doubles && Double.valueOf(text).equals(doubles.getObject(row)))
                || (vector instanceof Float4Vector floats && Float.valueOf(text).equals(floats.getObject(row)));
    }
}
