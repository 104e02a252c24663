package dev.mullion.io.parquet.write;

import static dev.mullion.io.parquet.write.Tables.TEXT;
import static dev.mullion.io.parquet.write.Tables.field;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;

/** The bounds that parquet-java would mend or hide, read from the footer as they are. */
class StatisticsTest extends WriterTest {
    private static final ArrowType DOUBLE = new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
    private static final ArrowType FLOAT = new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
    private static final ArrowType HALF = new ArrowType.FloatingPoint(FloatingPointPrecision.HALF);

    @Test
    void boundsTakeInBothZerosAndInfinities() throws IOException {
        assertThat(bounds(DOUBLE, 0.0)).isEqualTo("0000000000000080 0000000000000000");
        assertThat(bounds(FLOAT, -0f)).isEqualTo("00000080 00000000");
        assertThat(bounds(FLOAT, 1f, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY))
                .isEqualTo("000080ff 0000807f");
        assertThat(bounds(HALF, 0xBC00L, 0xC000L, 0x3C00L)).isEqualTo("00c0 003c");
    }

    @Test
    void aNanLeavesNoBoundsToSkipItBy() throws IOException, SQLException {
        assertThat(bounds(FLOAT, 1f, Float.intBitsToFloat(0xFFC00000))).isEqualTo("none");
        assertThat(bounds(HALF, 0x3C00L, 0x7C01L)).isEqualTo("none");
        assertThat(bounds(DOUBLE, 1.0, Double.NaN)).isEqualTo("none");
        assertThat(Oracle.duckDb(folder.resolve("out.parquet"), "SELECT count(*) FROM FILE WHERE x > 5"))
                .containsExactly("1");
    }

    @Test
    void nullsAreCountedAndHaveNoBounds() throws IOException {
        Statistics statistics = statistics(write(field("x", TEXT), Arrays.asList(null, null)));
        assertThat(statistics.null_count).isEqualTo(2);
        assertThat(statistics.isSetMin_value() || statistics.isSetMax_value()).isFalse();
    }

    @Test
    void longTextIsCutBetweenCharacters() throws IOException {
        String start = "a".repeat(60);
        String hex = "61".repeat(60);
        assertThat(bounds(TEXT, start + "abcd")).isEqualTo(hex + "61626364 " + hex + "61626364");
        assertThat(bounds(TEXT, start + "abcé")).isEqualTo("~" + hex + "616263 ~" + hex + "616264");
        assertThat(bounds(TEXT, start + "a\uD7FFz")).isEqualTo("~" + hex + "61ed9fbf ~" + hex + "61ee8080");
        String last = Character.toString(Character.MAX_CODE_POINT);
        assertThat(bounds(TEXT, start + last + "z")).isEqualTo("~" + hex + "f48fbfbf ~" + "61".repeat(59) + "62");
        assertThat(bounds(TEXT, last.repeat(20))).isEqualTo("none");
    }

    @Test
    void longBinaryCarriesOver() throws IOException {
        assertThat(bounds(new ArrowType.Binary(), "00", "01" + "ff".repeat(70))).isEqualTo("00 ~02");
        assertThat(bounds(new ArrowType.Binary(), "00", "ff".repeat(70))).isEqualTo("none");
        assertThat(bounds(new ArrowType.FixedSizeBinary(70), "01".repeat(70))).isEqualTo("none");
    }

    /** In hex, with a tilde before one that is not exact. */
    private String bounds(ArrowType type, Object... values) throws IOException {
        Statistics statistics = statistics(write(field("x", type), List.of(values)));
        return !statistics.isSetMin_value() && !statistics.isSetMax_value()
                ? "none"
                : (statistics.is_min_value_exact ? "" : "~")
                        + HexFormat.of().formatHex(statistics.getMin_value())
                        + (statistics.is_max_value_exact ? " " : " ~")
                        + HexFormat.of().formatHex(statistics.getMax_value());
    }

    private static Statistics statistics(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
        return Util.readFileMetaData(new ByteArrayInputStream(bytes, bytes.length - 8 - length, length))
                .row_groups
                .get(0)
                .columns
                .get(0)
                .meta_data
                .statistics;
    }
}
