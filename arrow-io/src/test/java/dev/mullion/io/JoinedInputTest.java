package dev.mullion.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.model.DataException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs joined end to end are read whole or refused. */
class JoinedInputTest extends FileTest {
    private static final String STREAM = "producers/pyarrow-stream.arrows";

    private static byte[] bytes(String name) throws IOException {
        return Files.readAllBytes(PRODUCERS.resolveSibling(name));
    }

    private Path joined(byte[]... parts) throws IOException {
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        Stream.of(parts).forEach(whole::writeBytes);
        return Files.write(folder.resolve("joined"), whole.toByteArray());
    }

    private void assertRefused(Path path, String reason) {
        assertThatThrownBy(() -> rows(path)).isInstanceOf(DataException.class).hasMessageContaining(reason);
        assertThatThrownBy(() -> piped(Files.readAllBytes(path)))
                .isInstanceOf(DataException.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource({
        "producers/pyarrow-stream.arrows, producers/duckdb-stream.arrows",
        "producers/polars-stream.arrows, producers/polars-stream.arrows",
        "producers/pyarrow-dict-delta.arrows, producers/pyarrow-dict-replacement.arrows",
        "layouts/no-batches.arrows, layouts/every-type-lz4.arrows"
    })
    void streamsOfOneSchemaAreReadWhole(String first, String second) throws IOException {
        List<String> expected = Stream.of(piped(bytes(first)), piped(bytes(second)), piped(bytes(first)))
                .flatMap(List::stream)
                .toList();
        Path path = joined(bytes(first), bytes(second), bytes(first));
        assertThat(rows(path)).isEqualTo(expected);
        assertThat(piped(Files.readAllBytes(path))).isEqualTo(expected);
        assertThat(rows(copy(path, "out.arrow", options))).isEqualTo(expected);
        assertThat(rows(Mullion.sql("SELECT count(*) OVER () AS n")
                        .apply(ArrowFiles.source(path, allocator, options), allocator)))
                .isEqualTo(Collections.nCopies(expected.size(), String.valueOf(expected.size())));
        assertThat(warnings).isEmpty();
    }

    @Test
    void aStreamWithoutItsEndMarkerIsWarnedOfWhereverItStands() throws IOException {
        byte[] whole = bytes(STREAM);
        assertThat(rows(joined(Arrays.copyOf(whole, whole.length - 8), whole))).hasSize(24);
        assertThat(warnings).singleElement().asString().contains("no end marker");
    }

    @Test
    void streamsOfTwoSchemasAreRefused() throws IOException {
        assertRefused(
                joined(bytes(STREAM), bytes("producers/polars-stream.arrows")),
                "after row 12 another stream starts, whose column 1 is (region: Utf8View) and not (region: Utf8)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\0\0\0\0\0\0\0\0", "a,b\n1,2\n", "ARROW1\0\0"})
    void otherBytesAfterTheEndAreRefused(String tail) throws IOException {
        assertRefused(
                joined(bytes(STREAM), tail.getBytes(UTF_8)),
                "the stream ends after " + bytes(STREAM).length + " bytes");
        assertRefused(joined(bytes("producers/polars-default.arrow"), tail.getBytes(UTF_8)), "other bytes follow");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pyarrow-multibatch.arrow", "polars-default.arrow", "pandas-category-lz4.feather"})
    void filesAreRefused(String name) throws IOException {
        byte[] file = bytes("producers/" + name);
        byte[] empty = Files.readAllBytes(copy(file("in.csv", "a\n"), "empty.arrow", options));
        assertRefused(joined(file, file), "cannot be joined");
        assertRefused(joined(file, empty), "cannot be joined");
        assertRefused(joined(file, bytes(STREAM)), "other bytes follow");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\uFEFF"})
    void aSecondCsvHeaderIsWarnedOf(String mark) throws IOException {
        byte[] csv = (mark + "a,b\nx,y\n").getBytes(UTF_8);
        assertThat(rows(joined(csv, csv))).hasSize(3);
        assertThat(warnings).singleElement().asString().contains("line 3: this repeats the header");
    }
}
