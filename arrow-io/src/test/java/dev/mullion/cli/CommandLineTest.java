package dev.mullion.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.model.Progress;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
    static final String SAMPLE = "../examples/sales.arrow";
    static final String CHANGE = "sales - lag(sales) OVER (PARTITION BY shop ORDER BY day) AS change";

    @TempDir
    Path folder;

    private static final class Result {
        final ByteArrayOutputStream out = new ByteArrayOutputStream();
        final ByteArrayOutputStream err = new ByteArrayOutputStream();
        final int status;

        Result(byte[] in, String... args) {
            status = Main.run(new Console(new ByteArrayInputStream(in), out, err, false), args);
        }

        String succeeded() {
            assertThat(err.toString(UTF_8)).isEmpty();
            assertThat(status).isZero();
            return out.toString(UTF_8);
        }
    }

    private static Result mullion(String... args) {
        return new Result(new byte[0], args);
    }

    @ParameterizedTest
    @ValueSource(strings = {SAMPLE, "../examples/sales.csv"})
    void runPrintsTheFirstRows(String input) {
        assertThat(mullion("run", input, "-n", "5", "--sql", CHANGE).succeeded())
                .isEqualTo("""
                shop     day         sales  change
                -------  ----------  -----  ------
                North    2024-03-11  120.0    null
                South    2024-03-11   80.5    null
                Harbour  2024-03-11   42.0    null
                North    2024-03-12  135.5    15.5
                South    2024-03-12   78.0    -2.5
                first 5 of 12 rows
                """);
    }

    @Test
    void runWritesAFileFromARequestInAFile() throws IOException {
        Path request = Files.writeString(folder.resolve("request.sql"), "\uFEFF" + CHANGE + "\r\n");
        Path out = folder.resolve("out.csv");
        assertThat(mullion("run", SAMPLE, "--sql", "@" + request, "-o", out.toString(), "--threads", "1")
                        .succeeded())
                .isEmpty();
        assertThat(Files.readAllLines(out))
                .hasSize(13)
                .startsWith("shop,day,sales,change")
                .endsWith("Harbour,2024-03-15,58.5,-2.5");
    }

    @Test
    void parametersAreNumbersOnlyIfWrittenAsSuch() {
        String sql = "SELECT $n + 1 AS a, $code AS b, $text AS c LIMIT $n";
        assertThat(mullion(
                                "run",
                                SAMPLE,
                                "--sql",
                                sql,
                                "--param",
                                "n=1",
                                "--param",
                                "code=007",
                                "--param",
                                "text=x' = 1",
                                "--format",
                                "csv")
                        .succeeded())
                .isEqualTo("a,b,c\n2,007,x' = 1\n");
        assertThat(mullion("run", SAMPLE, "--vega", "[]", "--param", "n=1").err.toString(UTF_8))
                .contains("--param gives values only to --sql");
    }

    @Test
    void aRequestFileWithoutItsAtSignGetsTheFix() throws IOException {
        Path request = Files.writeString(folder.resolve("request.sql"), CHANGE);
        Result result = mullion("run", SAMPLE, "--sql", request.toString());
        assertThat(result.status).isEqualTo(2);
        assertThat(result.err.toString(UTF_8)).contains("write @" + request);
    }

    @Test
    void commandsJoinThroughPipes() throws IOException {
        Result first = new Result(
                Files.readAllBytes(Path.of(SAMPLE)), "run", "-", "--sql", CHANGE, "-o", "-", "--compression", "zstd");
        assertThat(first.status).isZero();
        assertThat(new Result(first.out.toByteArray(), "show", "-").succeeded())
                .startsWith("shop: utf8\nday: date32\nsales: float64\nchange: float64\n\n")
                .contains("22.25")
                .endsWith("\n12 rows\n");
    }

    @Test
    void csvFlagsReachTheReader() {
        byte[] csv = "Report\nzip~day~a,b\n1234~01/02/2024~1,5\n".getBytes(UTF_8);
        Result result = new Result(
                csv,
                "show",
                "-",
                "--skip-rows",
                "1",
                "--delimiter",
                "~",
                "--decimal-comma",
                "--date-format",
                "dd/MM/yyyy",
                "--types",
                "a,b=decimal(4,2),zip=text");
        assertThat(result.succeeded()).contains("zip: utf8", "1234  2024-02-01  1.50");
    }

    @Test
    void controlCharactersAreEscapedAndWideOnesAligned() {
        byte[] csv = "a\u0007,b\n\"\u001b[2J\r\n\u202E\",1\n東京,2\n".getBytes(UTF_8);
        assertThat(new Result(csv, "show", "-").succeeded())
                .doesNotContain("\u001b", "\u0007", "\r", "\u202E")
                .contains("\\u001b[2J\\r\\n\\u202e  1", "東京" + " ".repeat(17) + "2");
    }

    @Test
    void explainShowsThePlanAndFunctionsTheCatalogue() {
        assertThat(mullion("explain", SAMPLE, "--sql", CHANGE).succeeded()).contains("change", "lag", "shop");
        assertThat(mullion("functions").succeeded())
                .contains(Mullion.functions().stream()
                        .map(function -> function.name() + "(")
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"pulse", "ggaction", "tamr", "vega"})
    void eachDialectsPageShowsWhatItsExamplePrints(String dialect) throws IOException {
        Matcher example = Pattern.compile("\\./mullion (run [^']+) '([^']+)'\n```\n\n```text\n([^`]+)```")
                .matcher(Files.readString(Path.of("../docs/dialects", dialect + ".md")));
        assertThat(example.find()).isTrue();
        Stream<String> words =
                Stream.of(example.group(1).replace("examples/", "../examples/").split(" "));
        String[] args = Stream.concat(words, Stream.of(example.group(2))).toArray(String[]::new);
        assertThat(args).contains("--" + dialect);
        assertThat(mullion(args).succeeded()).isEqualTo(example.group(3));
    }

    @Test
    void runAndExplainWarnOnStandardError() throws IOException {
        String request = "{windows: [{type: 'WIN_RANK', order_by: [{field: 'day'}], frame: {mode: 'rows'}}]}";
        Result explained = mullion("explain", SAMPLE, "--pulse", request);
        Result run = mullion("run", SAMPLE, "--pulse", request);
        Result piped = new Result(Files.readAllBytes(Path.of(SAMPLE)), "run", "-", "--pulse", request);
        for (Result result : List.of(explained, run, piped)) {
            assertThat(result.status).isZero();
            assertThat(result.err.toString(UTF_8))
                    .startsWith("mullion: warning: PULSE_WINDOW_INVALID")
                    .hasLineCount(1);
        }
        assertThat(explained.out.toString(UTF_8)).contains("Warning: PULSE_WINDOW_INVALID");
        assertThat(run.out.toString(UTF_8)).contains("WIN_RANK").doesNotContainIgnoringCase("warning");
    }

    @Test
    void aRequestIsInExactlyOneDialect() {
        for (Result result : List.of(mullion("run", SAMPLE), mullion("run", SAMPLE, "--sql", CHANGE, "--vega", "[]"))) {
            assertThat(result.status).isEqualTo(2);
            assertThat(result.err.toString(UTF_8)).contains("--sql", "--vega");
        }
    }

    @Test
    void aStreamWithoutItsEndMarkerIsWarnedOf() {
        byte[] stream = mullion("run", SAMPLE, "--sql", CHANGE, "-o", "-").out.toByteArray();
        Result result = new Result(Arrays.copyOf(stream, stream.length - 8), "show", "-");
        assertThat(result.status).isZero();
        assertThat(result.err.toString(UTF_8)).startsWith("mullion: warning: ").contains("12 rows");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            2 # salse                # ../examples/sales.arrow # lag(salse) OVER () AS x      # out.arrow       #
            2 # shop                 # ../examples/sales.arrow # sum(shop) OVER () AS x       # out.arrow       #
            2 # periods              # ../examples/sales.arrow # delta(sales, 0) OVER () AS x # out.arrow       #
            2 # .arrows              # ../examples/sales.arrow # row_number() OVER () AS x    # out.orc         #
            2 # threads              # ../examples/sales.arrow # row_number() OVER () AS x    # out.arrow       # --threads=0
            2 # 512m or 4g           # ../examples/sales.arrow # row_number() OVER () AS x    # out.arrow       # --memory-limit=512
            2 # --temp-dir gone      # ../examples/sales.arrow # row_number() OVER () AS x    # out.arrow       # --temp-dir=gone
            2 # --bogus              # ../examples/sales.arrow # row_number() OVER () AS x    # out.arrow       # --bogus
            2 # is CSV               # ../examples/sales.arrow # row_number() OVER () AS x    # out.csv         # --compression=lz4
            2 # shop, day, sales     # ../examples/sales.csv   # row_number() OVER () AS x    # out.arrow       # --types=zip=text
            2 # unknown column type  # ../examples/sales.csv   # row_number() OVER () AS x    # out.arrow       # --types=shop=word
            1 # gone.arrow: no such  # gone.arrow              # row_number() OVER () AS x    # out.arrow       #
            1 # gone.sql: no such    # ../examples/sales.arrow # @gone.sql                    # out.arrow       #
            1 # not a table          # pom.xml                 # row_number() OVER () AS x    # out.arrow       #
            1 # no file matches      # src/*.csv               # row_number() OVER () AS x    # out.arrow       #
            1 # folder does not      # ../examples/sales.arrow # row_number() OVER () AS x    # gone/out.arrow  #
            """)
    void aMistakeGetsAShortMessageAStatusAndNoOutput(
            int status, String cause, String input, String sql, String output, String flag) {
        Result result = mullion(
                "run", input, "--sql", sql, "-o", folder.resolve(output).toString(), flag == null ? "--rows=1" : flag);
        assertThat(result.err.toString(UTF_8))
                .startsWith("mullion: ")
                .contains(cause)
                .doesNotContain("Exception")
                .hasSizeLessThan(300);
        assertThat(result.status).isEqualTo(status);
        assertThat(result.out.size()).isZero();
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"64k, 65536", "512m, 536870912", "1.5GB, 1610612736", "2 GiB, 2147483648", "1t, 1099511627776"})
    void sizesCountIn1024s(String size, long bytes) {
        assertThat(ResourceArguments.bytes(size)).isEqualTo(bytes);
    }

    @Test
    void theProgressBarNamesItsPhaseAndIsWipedAtTheEnd() {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        ProgressBar bar =
                new ProgressBar(new Console(InputStream.nullInputStream(), OutputStream.nullOutputStream(), err, true));
        bar.draw(1);
        bar.update(Progress.Phase.COMPUTING, 0.25);
        bar.draw(65);
        bar.close();
        bar.draw(66);
        assertThat(err.toString(UTF_8).split("\r\u001b\\[K", -1))
                .containsExactly("", "reading   ... 0:01", "computing [######                  ]  25% 1:05", "");
    }

    @Test
    void aStackTraceIsPrintedWhenAskedFor() {
        assertThat(mullion("show", "gone.arrow", "--stack-trace").err.toString(UTF_8))
                .contains("no such file", "\tat dev.mullion");
    }
}
