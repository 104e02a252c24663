package dev.mullion.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.engine.column.type.TypeNames;
import dev.mullion.model.DataException;
import dev.mullion.model.Options;
import dev.mullion.model.TableSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManyFilesTest extends FileTest {
    @Test
    void inputsComeInTheirOrderAndAFoldersFilesByNameWithNumbersByValue() throws IOException {
        for (String name : List.of("in/part-10.csv", "in/part-2.csv", "in/part-2/a.csv", "in/a.csv", "z.csv")) {
            put(name, "name\n" + name + "\n");
        }
        assertThat(rows(source(options, "z.csv", "in").open()))
                .containsExactly("z.csv", "in/a.csv", "in/part-2/a.csv", "in/part-2.csv", "in/part-10.csv");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            in/*.csv       # in/a.csv
            in/*/*.csv     # in/x/b.csv
            in/**/*.csv    # in/a.csv in/x/b.csv in/x/y/c.csv
            in/**          # in/a.csv in/x/b.csv in/x/y/c.csv
            in/[x]         # in/x/b.csv in/x/y/c.csv
            in/{a,d}.???   # in/a.csv in/d.txt
            odd[1].csv     # odd[1].csv
            """)
    void aGlobStandsForWhatItMatches(String glob, String names) throws IOException {
        for (String name : List.of("in/a.csv", "in/d.txt", "in/x/b.csv", "in/x/y/c.csv", "in/.e.csv", "odd[1].csv")) {
            put(name, "name\n" + name + "\n");
        }
        assertThat(rows(folder.resolve(glob))).containsExactly(names.split(" "));
    }

    @Test
    void markersHiddenFilesNotesAndTheOutputAreLeftOut() throws IOException {
        for (String name : List.of("_SUCCESS", ".a.csv.crc", "_temporary/b.csv", "README.md")) {
            put("in/" + name, "x\n9\n");
        }
        put("in/out.csv", "x,result\n9,9\n");
        put("in/a.csv", "x\n1\n");
        put("in/000000_0", "x\n0\n");
        put("in/empty.csv", "");
        assertThat(rows(source(options.withOutput(folder.resolve("in/../in/out.csv")), "in")
                        .open()))
                .containsExactly("0", "1");
        assertThat(warnings).singleElement().asString().contains("README.md is left out");
    }

    @ParameterizedTest
    @ValueSource(strings = {"_delta_log/0.json", ".hoodie/hoodie.properties", "metadata/v1.metadata.json"})
    void aTableWithALogIsRefused(String log) throws IOException {
        put("in/a.csv", "x\n1\n");
        put("in/" + log, "{}");
        assertThatThrownBy(() -> source(options, "in")).hasMessageContaining("rows that were deleted");
    }

    @Test
    void nothingToReadIsAnError() throws IOException {
        put("in/_SUCCESS", "");
        assertThatThrownBy(() -> source(options, "in")).hasMessageContaining("holds no table");
        assertThatThrownBy(() -> source(options, "in/*.csv")).hasMessageContaining("no file matches");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            2          # 10                         # int64   # 2          # 10
            01         # 10                         # utf8    # 01         # 10
            1.1        # 1.10                       # utf8    # 1.1        # 1.10
            0.5        # 2.0                        # float64 # 0.5        # 2.0
            2024-02-29 # __HIVE_DEFAULT_PARTITION__ # date32  # 2024-02-29 # null
            2023-02-29 # 2024-01-01                 # utf8    # 2023-02-29 # 2024-01-01
            1          # 2.5                        # float64 # 1.0        # 2.5
            false      # true                       # bool    # false      # true
            50%        # a+b%2F%C3%A9               # utf8    # 50%        # a+b/é
            """)
    void foldersBecomeTypedColumns(String a, String b, String type, String first, String second) throws IOException {
        put("in/k=" + a + "/p.csv", "x\n1\n");
        put("in/k=" + b + "/p.csv", "x\n2\n");
        assertThat(rows(folder.resolve("in"))).containsExactly("1|" + first, "2|" + second);
        assertThat(TypeNames.of(schema(folder.resolve("in")).findField("k"))).isEqualTo(type);
    }

    @Test
    void aFoldersColumnTakesAGivenType() throws IOException {
        put("in/month=01/p.csv", "x\n1\n");
        assertThat(rows(source(options.withType("month", "int8"), "in").open())).containsExactly("1|1");
        assertThatThrownBy(() -> source(options.withType("month", "date"), "in"))
                .hasMessageContaining("month=01 is not of the type date");
        assertThatThrownBy(() -> source(options.withType("mnth", "int8"), "in")).hasMessageContaining("no file has");
    }

    @Test
    void columnsMatchByNameInAnyFormat() throws IOException {
        put("in/a.csv", "x,price,day,note\n1,2,2024-01-01,\n");
        put("in/b.jsonl", "{\"price\": 2.5, \"tags\": [{\"a\": 1}], \"note\": 7}\n");
        copy(put("c.csv", "day,x\n2024-01-02 10:00:00,3\n"), "in/c.parquet", options);
        assertThat(rows(folder.resolve("in")))
                .map(row -> row.replaceAll("\\[.*]", "list"))
                .containsExactly(
                        "1|2.0|2024-01-01T00:00:00|null|null",
                        "null|2.5|null|7|list",
                        "3|null|2024-01-02T10:00:00|null|null");
    }

    @Test
    void aConflictOfTypesNamesBothFiles() throws IOException {
        put("in/a.csv", "x\n1\n");
        put("in/b.csv", "x\nnone of these\n");
        assertThatThrownBy(() -> source(options, "in"))
                .isInstanceOf(DataException.class)
                .hasMessageMatching("column \"x\" is int64 in .*a.csv, but utf8 in .*b.csv.*");
        assertThat(rows(source(options.withType("x", "text"), "in").open())).containsExactly("1", "none of these");
    }

    @Test
    void anInputIsNotReplacedAsIfItWereAnEarlierResult() throws IOException {
        put("in/a.csv", "x\n1\n");
        Path second = put("in/b.csv", "x\n2\n");
        FileOptions given = options.withOutput(second);
        assertThatThrownBy(() -> source(given.withPlan(Mullion.sql("sum(x) OVER () AS r")), "in"))
                .hasMessageContaining("rows would be lost");
        source(given.withPlan(Mullion.sql("SELECT * FROM t WHERE x > 0")), "in");
        assertThat(warnings).singleElement().asString().contains("taken for an earlier result");
    }

    @ParameterizedTest
    @CsvSource({
        "12E3, 1.10, out.csv, 12E3, 1.10",
        "NA, DE, out.arrow, NA, DE",
        "10115, 01067, out.arrow, 10115, 01067",
        "12/03/2024, 13/03/2024, out.arrow, 12/03/2024, 13/03/2024",
        "9007199254740993, 1.5, out.arrow, 9007199254740993, 1.5",
        "1, 99999999999999999999, out.arrow, 1, 99999999999999999999",
        "1, 1.5, out.arrow, 1.0, 1.5"
    })
    void aColumnOfTextFilesPassesThroughWhole(String a, String b, String output, String first, String second)
            throws IOException {
        put("in/a.csv", "v,x\n" + a + ",k\n");
        put("in/b.csv", "v,x\n" + b + ",k\n");
        FileOptions given = options.withPlan(Mullion.sql("lag(x) OVER () AS r")).withOutput(folder.resolve(output));
        assertThat(rows(source(given, "in").open())).containsExactly(first + "|k", second + "|k");
    }

    @Test
    void namesThatDifferInCaseGetAWarning() throws IOException {
        put("in/a.csv", "V\n1\n");
        put("in/b.csv", "v\n2\n");
        assertThat(rows(source(options, "in").open())).containsExactly("1|null", "null|2");
        assertThat(warnings).singleElement().asString().contains("\"V\" and \"v\"");
    }

    @Test
    void nestedValuesMayGainMembersAndElements() throws IOException {
        put("in/a.jsonl", "{\"tags\": [], \"user\": {\"id\": 1}}\n");
        put("in/b.jsonl", "{\"tags\": [\"x\"], \"user\": {\"name\": \"n\", \"id\": 2}}\n");
        put("in/c.jsonl", "{\"tags\": [null], \"user\": {\"name\": null}}\n");
        assertThat(copy(folder.resolve("in"), "out.jsonl", options)).hasContent("""
                {"tags":[],"user":{"id":1,"name":null}}
                {"tags":["x"],"user":{"id":2,"name":"n"}}
                {"tags":[null],"user":{"id":null,"name":null}}
                """);
        assertThat(warnings).isEmpty();
    }

    @Test
    void narrowOffsetsAndIndicesAreWidened() throws IOException {
        for (List<String> names : List.of(
                List.of("pyarrow-multibatch.arrow", "pyarrow-large-string.arrow"),
                List.of("pandas-category-lz4.feather", "pyarrow-dict-delta.arrow"))) {
            List<Path> files = names.stream().map(PRODUCERS::resolve).toList();
            assertThat(schema(files.get(0)).findField("region").getType())
                    .isNotEqualTo(schema(files.get(1)).findField("region").getType());
            assertThat(rows(Mullion.sql("SELECT * FROM t")
                            .apply(ArrowFiles.source(files, allocator, options), allocator)))
                    .isEqualTo(Stream.concat(rows(files.get(0)).stream(), rows(files.get(1)).stream())
                            .toList());
        }
    }

    @Test
    void aDoubtfulColumnIsRefusedOnlyIfThePlanReadsIt() throws IOException {
        put("in/k=1/a.csv", "day,x\n01/02/2024,1\n");
        put("in/k=1/b.csv", "day,x,y\n03/02/2024,2,5\n");
        assertThat(run("sum(x) OVER (PARTITION BY k) AS r", "in"))
                .containsExactly("01/02/2024|1|null|1|3", "03/02/2024|2|5|1|3");
        assertThatThrownBy(() -> run("sum(y) OVER (PARTITION BY k ORDER BY day) AS r", "in"))
                .hasMessageContaining("--date-format");
    }

    @Test
    void anErrorNamesTheFileAndItsRow() throws IOException {
        put("in/a.csv", "x\n1\n2\n3\n");
        put("in/b.csv", "x\n");
        put("in/c.csv", "x\n4\n9223372036854775807\n");
        assertThatThrownBy(() -> run("x + 1 AS r", "in"))
                .hasMessageStartingWith(folder.resolve("in/c.csv") + ", column \"r\", row 2: overflow");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT x + 1 AS r FROM t WHERE i % 3 = 0",
                "SELECT x + 1 AS r FROM t WHERE i % 3 = 0 ORDER BY i DESC",
                "SELECT x + 1 AS r FROM (SELECT * FROM t ORDER BY i % 1000, i DESC LIMIT 250000) WHERE i > 9",
                "SELECT x + count(*) OVER (PARTITION BY i % 50) AS r FROM t WHERE i % 3 = 0",
                "SELECT x + row_number() OVER (ORDER BY i DESC) AS r FROM t WHERE i > 9"
            })
    void anErrorNamesTheFileAndItsRowAfterRowsWereDroppedOrMoved(String sql) throws IOException {
        for (int file = 0; file < 3; file++) {
            StringBuilder text = new StringBuilder("i,x\n");
            for (int i = file * 100_000; i < (file + 1) * 100_000; i++) {
                text.append(i)
                        .append(',')
                        .append(i == 180_003 ? Long.MAX_VALUE : 1)
                        .append('\n');
            }
            copy(put("part.csv", text.toString()), "part-" + file + ".parquet", options);
        }
        WindowPlan plan = Mullion.sql(sql);
        for (long limit : new long[] {128 << 20, 4 << 20}) {
            Options limited = Options.defaults().withMemoryLimit(limit).withTempDirectory(folder);
            assertThatThrownBy(() -> rows(plan.apply(source(options.withPlan(plan), "part-*"), allocator, limited)))
                    .hasMessageStartingWith(folder.resolve("part-1.parquet") + ", column \"r\", row 80004: overflow");
        }
    }

    @Test
    void aWhereSparesTheFoldersThatItDrops() throws IOException {
        put("in/k=1/a.csv", "x\n1\n");
        put("in/k=2/a.csv", "x\n2\n");
        put("in/k=NULL/a.csv", "x\n3\n");
        WindowPlan plan = Mullion.sql("SELECT * FROM t WHERE k > 1");
        assertThat(rows(source(options.withPlan(plan), "in").open())).containsExactly("2|2", "3|null");
    }

    /** Each file is read beside itself and beside one that has none of its columns, through a plan that reads twice. */
    @Test
    void everyLayoutJoinsItselfAndIsNullWhereItIsMissing() throws IOException {
        Path other = put("other.csv", "only here\n1\n");
        List<Path> files = new ArrayList<>();
        for (Path resources : List.of(PRODUCERS, LAYOUTS)) {
            try (Stream<Path> listed = Files.list(resources)) {
                listed.filter(file -> file.toString().matches(".*\\.(arrows?|feather)"))
                        .filter(file -> !file.toString().matches(".*(v1|big-endian|int128).*"))
                        .forEach(files::add);
            }
        }
        assertThat(files).isNotEmpty();
        for (Path file : files) {
            int width = schema(file).getFields().size();
            List<String> own = rows(file).stream()
                    .map(row -> width == 0 ? "null" : "null|" + row)
                    .toList();
            List<String> expected = new ArrayList<>(List.of("1" + "|null".repeat(width)));
            expected.addAll(own);
            expected.add(expected.get(0));
            expected.addAll(own);
            TableSource table = ArrowFiles.source(List.of(other, file, other, file), allocator, options);
            assertThat(rows(Mullion.sql("SELECT * FROM t").apply(table, allocator)))
                    .as(file.toString())
                    .isEqualTo(expected);
        }
    }

    private List<String> run(String sql, String input) throws IOException {
        WindowPlan plan = Mullion.sql(sql);
        ArrowReader result = plan.apply(source(options.withPlan(plan), input), allocator);
        return rows(result);
    }

    private TableSource source(FileOptions given, String... inputs) throws IOException {
        return ArrowFiles.source(Stream.of(inputs).map(folder::resolve).toList(), allocator, given);
    }

    private Path put(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return file(name, text);
    }
}
