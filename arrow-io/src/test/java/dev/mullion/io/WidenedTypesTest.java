package dev.mullion.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.engine.column.type.TypeNames;
import dev.mullion.model.TableSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.TimeStampSecTZVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that give one column different types. */
class WidenedTypesTest extends FileTest {
    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '"', textBlock = """
            (-7)::INTEGER             # 5000000000::BIGINT   # int64   # -7   # 5000000000
            255::UTINYINT             # (-1)::TINYINT        # int16   # 255  # -1
            4000000000::UINTEGER      # 1::UBIGINT           # uint64  # 4000000000 # 1
            0.1::FLOAT                # 0.1::DOUBLE          # float64 # 0.10000000149011612 # 0.1
            16777217::INTEGER         # 0.5::FLOAT           # float64 # 16777217.0 # 0.5
            1.25::DECIMAL(3,2)        # 1234.5::DECIMAL(20,2) # decimal128(20, 2) # 1.25 # 1234.50
            '1969-01-02 03:04:05.678'::TIMESTAMP # '2024-01-01 00:00:00.000000001'::TIMESTAMP_NS # timestamp[ns] \
                # 1969-01-02T03:04:05.678 # 2024-01-01T00:00:00.000000001
            """)
    void numbersAndTimesKeepTheirValuesInAWiderType(String a, String b, String type, String first, String second)
            throws IOException {
        Path one = table("a.parquet", a);
        Path other = table("b.arrow", b);
        assertThat(rows(source(one, other).open())).containsExactly(first, "null", second, "null");
        assertThat(rows(source(other, one).open())).containsExactly(second, "null", first, "null");
        assertThat(TypeNames.of(source(one, other).schema().findField("v"))).isEqualTo(type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '"', textBlock = """
            1::UBIGINT               # 1::TINYINT                 # uint64 in .*a.arrow, but int8 in .*b.arrow;.*
            '2024-01-01'::TIMESTAMP  # '2024-01-01'::TIMESTAMPTZ  # timestamp.us. in .*a.arrow, but .* in .*b.arrow;.*
            1.5::DECIMAL(3,1)        # 1.5::DECIMAL(3,2)          # decimal.* in .*a.arrow, but .* in .*b.arrow;.*
            9007199254740993         # 0.5::DOUBLE                # int64 in .*a.arrow, but float64 in .*b.arrow, .*cannot hold
            9223372036854775807      # 0.5::DOUBLE                # int64 in .*a.arrow, but float64 in .*b.arrow, .*cannot hold
            '9999-12-31'::TIMESTAMP  # '2024-01-01'::TIMESTAMP_NS # timestamp.us. in .*a.arrow, but .* in .*b.arrow, .*cannot hold
            """)
    void whatWouldChangeAValueNamesBothFiles(String a, String b, String message) throws IOException {
        Path one = table("a.arrow", a);
        Path other = table("b.arrow", b);
        assertThatThrownBy(() -> rows(source(one, other).open())).hasMessageMatching("column \"v\" is " + message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Etc/UTC", "+00:00"})
    void utcIsOneZoneUnderAnyName(String name) throws IOException {
        assertThat(rows(source(instant("a.arrows", "UTC"), instant("b.arrows", name))
                        .open()))
                .containsExactly("1970-01-01T00:01:00Z", "1970-01-01T00:01:00Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Europe/London", "+01:00", "Nowhere/Known", ""})
    void otherZonesConflictWithUtc(String name) throws IOException {
        Path[] files = {instant("a.arrows", "UTC"), instant("b.arrows", name)};
        assertThatThrownBy(() -> source(files)).hasMessageMatching(".* in .*a.arrows, but .* in .*b.arrows;.*");
    }

    @Test
    void nestedValuesAreWidened() throws IOException {
        Path one = file("a.jsonl", "{\"v\": [{\"n\": 1}, null]}\n");
        Path other = file("b.jsonl", "{\"v\": [{\"n\": 0.5}]}\n");
        try (ArrowReader table = source(one, other).open()) {
            ArrowFiles.write(table, folder.resolve("out.jsonl"), allocator, options);
        }
        assertThat(folder.resolve("out.jsonl")).hasContent("{\"v\":[{\"n\":1.0},null]}\n{\"v\":[{\"n\":0.5}]}\n");
    }

    @Test
    void aConflictNamesAFileThatHasTheTypeInQuestion() throws IOException {
        Path[] files = {table("a.arrow", "1::UTINYINT"), table("b.arrow", "1::INTEGER"), table("c.arrow", "1::UBIGINT")
        };
        assertThatThrownBy(() -> source(files)).hasMessageMatching(".* int32 in .*b.arrow, but uint64 in .*c.arrow.*");
    }

    @Test
    void textJoinsInAnyTwoLayouts() throws IOException {
        List<Path> files = new ArrayList<>();
        for (String name : List.of(
                "pyarrow-multibatch.arrow",
                "pyarrow-large-string.arrow",
                "polars-default.arrow",
                "polars-categorical-zstd.arrow",
                "pandas-category-lz4.feather",
                "pyarrow-dict-replacement.arrows")) {
            try (ArrowReader text =
                    Mullion.sql("SELECT region FROM t").apply(source(PRODUCERS.resolve(name)), allocator)) {
                files.add(folder.resolve(name));
                ArrowFiles.write(text, folder.resolve(name), allocator, options);
            }
        }
        for (Path one : files) {
            for (Path other : files) {
                assertThat(rows(Mullion.sql("SELECT * FROM t").apply(source(one, other), allocator)))
                        .as(one + " and " + other)
                        .isEqualTo(Stream.concat(rows(one).stream(), rows(other).stream())
                                .toList());
            }
        }
    }

    @Test
    void aFoldersValueIsWidenedLikeAFilesOwn() throws IOException {
        Files.createDirectories(folder.resolve("in/v=2"));
        table("in/v=2/a.parquet", "0.5::DOUBLE");
        file("in/v=2/b.csv", "w\n1\n");
        assertThat(rows(folder.resolve("in"))).containsExactly("0.5|null", "null|null", "2.0|1");
    }

    @Test
    void rowGroupsAreNotSkippedByTheirNarrowerType() throws IOException {
        WindowPlan plan = Mullion.sql("SELECT * FROM t WHERE v < '2024-01-01 00:00:00.000000001'");
        List<Path> files = List.of(
                table("a.parquet", "'2024-01-01'::TIMESTAMP"), table("b.parquet", "'2025-01-01'::TIMESTAMP_NS"));
        assertThat(rows(plan.apply(ArrowFiles.source(files, allocator, options.withPlan(plan)), allocator)))
                .containsExactly("2024-01-01T00:00:00");
    }

    /** A file of the value and a null. */
    private Path table(String name, String value) throws IOException {
        TableSource two = source(file("two.csv", "i\n1\n2\n"));
        try (ArrowReader table = Mullion.sql("SELECT CASE WHEN i = 1 THEN " + value + " END AS v FROM t")
                .apply(two, allocator)) {
            ArrowFiles.write(table, folder.resolve(name), allocator, options);
        }
        return folder.resolve(name);
    }

    private Path instant(String name, String zone) throws IOException {
        Path path = folder.resolve(name);
        try (TimeStampSecTZVector values = new TimeStampSecTZVector("v", allocator, zone)) {
            values.setSafe(0, 60);
            values.setValueCount(1);
            try (ArrowStreamWriter writer =
                    new ArrowStreamWriter(VectorSchemaRoot.of(values), null, Files.newOutputStream(path))) {
                writer.writeBatch();
            }
        }
        return path;
    }

    private TableSource source(Path... files) throws IOException {
        return ArrowFiles.source(List.of(files), allocator, options);
    }
}
