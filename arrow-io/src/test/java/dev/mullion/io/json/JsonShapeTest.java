package dev.mullion.io.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.io.ArrowFiles;
import dev.mullion.model.TableSource;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonShapeTest extends JsonTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{\"b\":1},{\"a\":\"é\",\"b\":2},{}]",
                "\uFEFF[\r\n  {\r\n    \"b\": 1\r\n  },\r\n\t{\"a\": \"é\", \"b\": 2},\r\n{ }\r\n]\r\n",
                "\n{\"b\":1}\r\n\r\n{\"a\":\"é\",\"b\":2}\n{}\n\n",
                "{\"b\":1}{\"a\":\"é\",\n\"b\":2} {}"
            })
    void rowsMayBeLaidOutInAnyWay(String json) throws IOException {
        assertThat(rows(file(json)))
                .containsExactly("{\"b\":1,\"a\":null}", "{\"b\":2,\"a\":\"é\"}", "{\"b\":null,\"a\":null}");
        assertThat(warnings).isEmpty();
    }

    @Test
    void aTableMayHaveNoRowsOrNoColumns() throws IOException {
        assertThat(rows(file("[]"))).isEmpty();
        assertThat(rows(file("[{},{}]"))).containsExactly("{}", "{}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"windows-1252", "UTF-16", "UTF-16LE", "x-UTF-16LE-BOM"})
    void anotherEncodingMustBeNamed(String encoding) throws IOException {
        Path path = file("{\"x\":\"Zürich\"}".getBytes(encoding));
        assertRefused(path).hasMessageContaining("--encoding");
        options = options.withEncoding(Charset.forName(encoding));
        assertThat(values(path)).isEqualTo("\"Zürich\"");
    }

    @Test
    void aMalformedByteIsFoundOnItsLine() throws IOException {
        assertRefused(file(("{\"x\":\"a\"}\n".repeat(20_000) + "{\"x\":\"ü\"}\n").getBytes(ISO_8859_1)))
                .hasMessageContaining("line 20001: this is not UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"a":1}~{"a":1,"a":null}     | line 2: the key "a" stands twice
            {"a":[{"b":1,~"b":2}]}       | line 2: the key "b" stands twice
            [{"a":1},~[1,2]]             | line 2: a row must be an object, but this is an array
            [{"a":1},{"a":2},null]       | line 1, row 3: a row must be an object, but this is null
            {"a":1}~7~                   | line 2: a row must be an object, but this is 7
            [{"a":1}]~[{"a":2}]          | line 2: there is more text after the array
            [{"a":1}]~done               | line 2: there is more text after the array
            [{"a":1},~]                  | line 2: this cannot be read as JSON
            {"a":1}~{'a':2}              | line 2: this cannot be read as JSON
            {"a":1}~{"a":007}            | line 2: this cannot be read as JSON
            {"a":1}~{"a":"\\ud83d"}      | line 2: \\ud83d is half of a character
            {"a":1}~{"a":"\\ude00\\ud83d"} | line 2: \\ude00 is half of a character
            {"a":1}~{"\\ud83dx":1}       | line 2: \\ud83d is half of a character
            """)
    void faultsAreRefusedWithTheirLine(String json, String message) throws IOException {
        assertRefused(file(json.replace('~', '\n'))).hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"[{\"a\":[-1.5e3,true,null],\"b\":\"é\\u00e9\"}, {}]", "{\"a\":{\"b\":false},\"c\":12}"})
    void aFileThatIsCutShortAnywhereIsRefused(String json) throws IOException {
        byte[] bytes = json.getBytes(UTF_8);
        for (int length = 1; length < bytes.length; length++) {
            assertRefused(file(Arrays.copyOf(bytes, length))).hasMessageContainingAll("line 1", "cut short");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"a\":[1,2],\"b\":[3,4]}",
                "{\"a\":{\"0\":1,\"1\":2}}",
                "{\"status\":\"ok\",\"page\":1,\"data\":[{\"a\":1},{\"a\":2}]}"
            })
    void aTableWithinOneObjectIsOneRowWithAWarning(String json) throws IOException {
        assertThat(rows(file("[" + json + "]"))).containsExactly(json);
        assertThat(rows(file(json + json))).containsExactly(json, json);
        assertThat(warnings).isEmpty();
        assertThat(rows(file(json))).containsExactly(json);
        assertThat(warnings).singleElement().asString().contains("line 1", "read as one row", "orient='records'");
    }

    @Test
    void objectsUsedAsMapsAreRefusedAtTheLimit() throws IOException {
        assertRefused(file(lines(10_001, "{\"k#\":1}"))).hasMessageContainingAll("line 10001", "10000 different keys");
        Path nested = file(lines(1001, "{\"x\":{\"k#\":1}}"));
        assertRefused(nested).hasMessageContainingAll("line 1001", "1000 different keys", "--types x=text");
        options = options.withType("x", "text");
        assertThat(rows(nested)).hasSize(1001).endsWith("{\"x\":\"{\\\"k1000\\\":1}\"}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [     | ]
            {"a": | }
            """)
    void valuesMayBeNested64Deep(String open, String close) throws IOException {
        String deepest = open.repeat(63) + "1" + close.repeat(63);
        assertThat(values(column(deepest))).isEqualTo(deepest);
        assertRefused(column(open + deepest + close)).hasMessageContaining("more than 64 deep");
        options = options.withType("x", "text");
        assertRefused(column(open.repeat(100_000))).hasMessageContaining("nesting depth");
    }

    @Test
    void batchesAreBoundedInRows() throws IOException {
        assertThat(batchSizes(open(file("{\"a\":1}".repeat(70_000))))).containsExactly(65_536, 4464);
    }

    @Test
    void batchesAreBoundedInBytesAndCutAlikeUnderAnyProjection() throws IOException {
        String wideItem = "{" + lines(500, "\"k#\":1").strip().replace('\n', ',') + "}";
        String sparseRow = "{\"n\":#,\"list\":[" + "{},".repeat(99) + "{}]}";
        assertCutAlike(file("{\"n\":0,\"list\":[" + wideItem + "]}" + lines(100, sparseRow)), 101);
        assertCutAlike(file(lines(17, "{\"n\":#,\"text\":\"" + "x".repeat(1 << 20) + "\"}")), 17);
    }

    private void assertCutAlike(Path path, int rows) throws IOException {
        TableSource source = ArrowFiles.source(path, allocator, options);
        List<Integer> sizes = batchSizes(source.open());
        assertThat(sizes).hasSizeGreaterThan(1);
        assertThat(sizes.stream().mapToInt(size -> size).sum()).isEqualTo(rows);
        assertThat(batchSizes(source.open(Set.of(0)))).isEqualTo(sizes);
        assertThat(batchSizes(source.open(Set.of()))).isEqualTo(sizes);
    }

    @Test
    void openingForTheSchemaReadsNothing() throws IOException {
        try (ArrowReader table = open(column("1 ; 2"))) {
            assertThat(table.getVectorSchemaRoot().getSchema().getFields()).hasSize(1);
            assertThat(table.bytesRead()).isZero();
        }
    }

    /** Copies of a line, with its number in place of #. */
    private static String lines(int count, String line) {
        return IntStream.range(0, count)
                .mapToObj(i -> line.replace("#", Integer.toString(i)) + "\n")
                .collect(Collectors.joining());
    }

    private static List<Integer> batchSizes(ArrowReader table) throws IOException {
        try (table) {
            List<Integer> sizes = new ArrayList<>();
            while (table.loadNextBatch()) {
                sizes.add(table.getVectorSchemaRoot().getRowCount());
            }
            return sizes;
        }
    }
}
