package dev.mullion;

import static dev.mullion.model.Functions.delta;
import static dev.mullion.model.Functions.lag;
import static dev.mullion.model.Functions.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.model.Call;
import dev.mullion.model.DataException;
import dev.mullion.model.Expr;
import dev.mullion.model.Frame;
import dev.mullion.model.Window;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.util.BitSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each input type, with nulls and its extremes, into a {@link Float8Vector}: values, validity bitmap and null count. */
class TypedPathsTest {
    /** Each row is a type, its least and greatest values, those as float64, and the distance between them. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            u4      | 0                    | 15                   | 0        | 15         | 15
            uint8   | 0                    | 255                  | 0        | 255        | 255
            uint16  | 0                    | 65535                | 0        | 65535      | 65535
            uint32  | 0                    | 4294967295           | 0        | 4294967295 | 4294967295
            uint64  | 0                    | 18446744073709551615 | 0        | 0x1p64     | 0x1p64
            int8    | -128                 | 127                  | -128     | 127        | 255
            int16   | -32768               | 32767                | -32768   | 32767      | 65535
            int32   | -2147483648          | 2147483647           | -0x1p31  | 2147483647 | 4294967295
            int64   | -9223372036854775808 | 9223372036854775807  | -0x1p63  | 0x1p63     | 0x1p64
            float16 | -65504               | 65504                | -65504   | 65504      | 131008
            float32 | -0x1.fffffep127      | 0x1.fffffep127       | -0x1.fffffep127 | 0x1.fffffep127 | 0x1.fffffep128
            float64 | -1.7976931348623157e308 | 1.7976931348623157e308 | -1.7976931348623157e308 | 1.7976931348623157e308 | Infinity
            decimal128(5, 2) | -999.99     | 999.99               | -999.99  | 999.99     | 1999.98
            """)
    void numbers(String type, String least, String most, double low, double high, double span) {
        TestTable table = extremes(type, least, most);
        double both = type.matches("int\\d+") ? -1 : low + high;

        assertChanges(table, low, high, span);
        assertFloats(
                table,
                sum("x").asFloat64().over(Window.all(), Frame.rows(-1, 0)),
                0b1_1110_1111,
                low,
                both,
                both,
                low,
                null,
                high,
                both,
                low,
                high);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            date32             | -5877641-06-23                | +5881580-07-11                | -0x1p31 | 2147483647 | 4294967295
            date64             | 0001-01-01                    | 9999-12-31                    | -719162 | 2932896    | 3652058
            timestamp[s]       | 0001-01-01T00:00              | 9999-12-31T23:59:59           | -62135596800 | 253402300799 | 315537897599
            timestamp[ms, UTC] | 1969-12-31T23:59:59.750       | 9999-12-31T23:59:59.500       | -0.25 | 253402300799.5 | 253402300799.75
            timestamp[us]      | -290308-12-21T19:59:05.224192 | +294247-01-10T04:00:54.775807 | -9223372036854.775808 | 9223372036854.775807 | 18446744073709.551615
            timestamp[ns]      | 1677-09-21T00:12:43.145224192 | 2262-04-11T23:47:16.854775807 | -9223372036.854775808 | 9223372036.854775807 | 18446744073.709551615
            """)
    void datesCountDaysAndTimestampsSeconds(
            String type, String least, String most, double low, double high, double span) {
        assertChanges(extremes(type, least, most), low, high, span);
    }

    @Test
    void integersSubtractBeforeTheyRound() {
        Expr change = delta("x").over(Window.all());
        assertFloats(
                Tables.of("x uint64", "18446744073709551615", "18446744073709551614", "18446744073709551615"),
                change,
                0b110,
                null,
                -1.0,
                1.0);
        assertFloats(
                Tables.of("x int64", Long.MIN_VALUE, Long.MIN_VALUE + 1, Long.MIN_VALUE),
                change,
                0b110,
                null,
                1.0,
                -1.0);
    }

    @Test
    void nanIsAValueNotANull() {
        assertFloats(
                Tables.of("x float32", 1, "NaN", null, "Infinity", "Infinity"),
                delta("x").over(Window.all()),
                0b10010,
                null,
                Double.NaN,
                null,
                null,
                Double.NaN);
    }

    static Stream<Call> calls() {
        return Stream.of(delta("x"), sum("x").asFloat64(), lag("x").asFloat64(), lag("x"));
    }

    @ParameterizedTest
    @MethodSource("calls")
    void u4RefusesSixteen(Call call) {
        WindowPlan plan = WindowPlan.of(call.over(Window.all()).as("r"));
        assertThatThrownBy(() -> Tables.of("x u4", 0, 15, 16, 1).apply(plan))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("\"x\"", "row", "16", "u4");
    }

    /** Nine rows, so that the bitmap reaches its second byte. */
    private static TestTable extremes(String type, String least, String most) {
        return Tables.of("x " + type, least, most, least, null, null, most, least, null, most);
    }

    private static void assertChanges(TestTable table, double low, double high, double span) {
        assertFloats(
                table,
                delta("x").over(Window.all()),
                0b0_0100_0110,
                null,
                span,
                -span,
                null,
                null,
                null,
                -span,
                null,
                null);
        assertFloats(
                table,
                lag("x").asFloat64().over(Window.all()),
                0b0_1100_1110,
                null,
                low,
                high,
                low,
                null,
                null,
                high,
                low,
                null);
    }

    private static void assertFloats(TestTable table, Expr value, int bitmap, Double... expected) {
        table.asRoot((root, dictionaries, allocator) -> {
            try (VectorSchemaRoot result = WindowPlan.of(value.as("r")).apply(root, allocator)) {
                assertThat(result.getVector("r")).isInstanceOf(Float8Vector.class);
                Float8Vector floats = (Float8Vector) result.getVector("r");
                byte[] validity = new byte[(expected.length + 7) / 8];
                floats.getValidityBuffer().getBytes(0, validity);

                assertThat(IntStream.range(0, floats.getValueCount()).mapToObj(floats::getObject))
                        .containsExactly(expected);
                assertThat(BitSet.valueOf(validity).get(0, expected.length))
                        .isEqualTo(BitSet.valueOf(new long[] {bitmap}));
                assertThat(floats.getNullCount()).isEqualTo(expected.length - Integer.bitCount(bitmap));
            }
            return null;
        });
    }
}
