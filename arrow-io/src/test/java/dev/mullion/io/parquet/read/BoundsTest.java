package dev.mullion.io.parquet.read;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.io.ipc.Projection;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BoundsTest extends ReadingTest {
    private Path mixed() throws IOException {
        return write(
                """
                required int32 signed; required int32 unsigned (INTEGER(32,false)); required binary text (STRING);
                required binary price (DECIMAL(5,1)); required boolean flag; required int96 at; optional int32 absent;
                repeated int32 list; required group struct { required int32 x; }
                optional group map (MAP) { repeated group key_value { required int32 key; optional int32 value; } }
                """,
                4,
                (row, i) -> {
                    row.append("signed", i - 1).append("unsigned", i - 1).append("text", "aézb".substring(i, i + 1));
                    row.add("price", Binary.fromConstantByteArray(new byte[] {(byte) (i - 1)}));
                    row.append("flag", i > 0).append("at", Binary.fromConstantByteArray(new byte[12]));
                    row.append("list", i).addGroup("struct").add(0, i);
                },
                settings -> settings.withRowGroupRowCountLimit(2));
    }

    @Test
    void eachRowGroupHasALowerAndAnUpperRow() throws IOException {
        assertThat(bounds(mixed()))
                .containsExactly(
                        "-1|0|a|-0.1|false|null|null|null|null|null",
                        "0|4294967295|é|0.0|true|null|null|null|null|null",
                        "1|1|b|0.1|true|null|null|null|null|null",
                        "2|2|z|0.2|true|null|null|null|null|null");
        assertThat(rows(table(mixed()).bounds(new Projection(Set.of(2)), allocator)))
                .containsExactly("a", "é", "b", "z");
    }

    @Test
    void deprecatedStatisticsCountOnlyForSignedNumbers() throws IOException {
        Path file = withFooter(mixed(), footer -> {
            footer.unsetColumn_orders();
            for (ColumnChunk column : footer.row_groups.get(0).columns) {
                Statistics statistics = column.meta_data.statistics;
                if (statistics != null) {
                    statistics.setMin(statistics.min_value).setMax(statistics.max_value);
                }
            }
        });
        assertThat(bounds(file).subList(0, 2))
                .containsExactly(
                        "-1|null|null|null|false|null|null|null|null|null",
                        "0|null|null|null|true|null|null|null|null|null");
    }

    @Test
    void aWriterThatMisorderedDecimalsIsNotBelieved() throws IOException {
        Path file = withFooter(mixed(), footer -> footer.setCreated_by("parquet-cpp version 1.5.1-SNAPSHOT"));
        assertThat(bounds(file).get(0)).startsWith("-1|0|a|null|");
    }

    @Test
    void aBoundThatIsNoValueOfItsTypeIsNull() throws IOException {
        Path file = write("required int32 v (INTEGER(8,true));", 2, (row, i) -> row.add(0, 200 * i));
        assertThat(bounds(file)).containsExactly("null", "null");
        Path cut = withFooter(mixed(), footer -> firstChunk(footer).statistics.setMin_value(new byte[3]));
        assertThat(bounds(cut).get(0)).startsWith("null|0|");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            1,   2,    0,  1.0,  2.0
            1,   2,    1,  1.0,  null
            1,   2,     ,  1.0,  null
            NaN, 2,    0,  null, null
            1,   NaN,   ,  null, null
            0,   -0.0, 0,  -0.0, 0.0
            """)
    void aFloatHasAnUpperBoundOnlyWithoutNan(double min, double max, @Nullable Long nans, String lower, String upper)
            throws IOException {
        Statistics statistics = new Statistics().setMin_value(bytes(min)).setMax_value(bytes(max));
        if (nans != null) {
            statistics.setNan_count(nans);
        }
        Path file = write("required double v;", 1, (row, i) -> row.add(0, min));
        assertThat(bounds(withFooter(file, footer -> firstChunk(footer).setStatistics(statistics))))
                .containsExactly(lower, upper);
    }

    private static byte[] bytes(double value) {
        return ByteBuffer.allocate(8).order(LITTLE_ENDIAN).putDouble(value).array();
    }

    private List<String> bounds(Path file) throws IOException {
        return rows(table(file).bounds(Projection.ALL, allocator));
    }
}
