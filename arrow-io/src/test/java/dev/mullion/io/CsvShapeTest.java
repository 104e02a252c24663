package dev.mullion.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.model.DataException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The sample as people and spreadsheets save it: each form gives the same table, or a message with its fix. */
class CsvShapeTest extends FileTest {
    private static final Path SAMPLE = Path.of("../examples/sales.arrow");

    private static Arguments form(String name, UnaryOperator<String> change) {
        return Arguments.argumentSet(name, change);
    }

    static Stream<Arguments> sameTable() {
        return Stream.of(
                form("as it is", csv -> csv),
                form("semicolons", csv -> csv.replace(',', ';')),
                form("tabs", csv -> csv.replace(',', '\t')),
                form("bars", csv -> csv.replace(',', '|')),
                form("a sep= line", csv -> "sep=~\n" + csv.replace(',', '~')),
                form("a byte-order mark", csv -> "\uFEFF" + csv),
                form("a byte-order mark and quotes", csv -> "\uFEFF" + csv.replaceAll("[^,\n]+", "\"$0\"")),
                form("CRLF", csv -> csv.replace("\n", "\r\n")),
                form("CR", csv -> csv.replace('\n', '\r')),
                form("no last line break", String::strip),
                form("blank lines", csv -> "\n" + csv.replace("\n", "\n\n  \n")),
                form("a separator at each line's end", csv -> csv.replace("\n", ",\n")),
                form("spaces after separators", csv -> csv.replace(",", ", ")),
                form("spaces around names", csv -> csv.replace("shop,day,sales", "shop ,day ,sales ")),
                form("a marker for missing", csv -> csv.replace(",\n", ",NA\n")),
                form("day first", csv -> csv.replaceAll("2024-03-(\\d+)", "$1/03/2024")),
                form("month first", csv -> csv.replaceAll("2024-03-(\\d+)", "3/$1/2024")),
                form("dotted dates", csv -> csv.replaceAll("2024-03-(\\d+)", "$1.03.2024")),
                form("month names", csv -> csv.replaceAll("2024-03-(\\d+)", "Mar $1 2024")),
                form("long month names", csv -> csv.replaceAll("2024-03-(\\d+)", "\"March $1, 2024\"")));
    }

    @ParameterizedTest
    @MethodSource
    void sameTable(UnaryOperator<String> change) throws IOException {
        Path csv = sample(change);
        assertThat(schema(csv)).isEqualTo(schema(SAMPLE));
        assertThat(rows(csv)).isEqualTo(rows(SAMPLE));
        assertThat(warnings).isEmpty();
    }

    private static Arguments form(
            String name, UnaryOperator<String> change, String message, UnaryOperator<FileOptions> fix) {
        return Arguments.argumentSet(name, change, message, fix);
    }

    static Stream<Arguments> needsAnOption() {
        return Stream.of(
                form(
                        "decimal commas",
                        csv -> csv.replace(',', ';').replace('.', ','),
                        "line 2: column \"sales\": \"120,0\" has a decimal comma; read it with --decimal-comma",
                        o -> o.withDecimalComma(true)),
                form("a title", csv -> "Sales report\n" + csv, "--skip-rows", o -> o.withSkipRows(1)),
                form("a title with a comma", csv -> "Sales, by shop\n\n" + csv, "--skip-rows", o -> o.withSkipRows(1)),
                form("a title in cells", csv -> "Sales report,,\n,,\n" + csv, "--skip-rows 1", o -> o.withSkipRows(1)),
                form(
                        "a title over semicolons",
                        csv -> "Sales \"report\n\n" + csv.replace(',', ';'),
                        "--skip-rows 2",
                        o -> o.withSkipRows(2)),
                form("two header rows", csv -> "where,when,what\n" + csv, "--skip-rows", o -> o.withSkipRows(1)),
                form(
                        "short years",
                        csv -> csv.replaceAll("2024-03-(\\d+)", "$1/03/24"),
                        "--date-format",
                        o -> o.withDateFormat("dd/MM/yy")),
                form(
                        "weekdays",
                        csv -> csv.replaceAll("2024-03-(\\d+)", "Mar $1st 2024"),
                        "--date-format",
                        o -> o.withDateFormat("MMM d'st' yyyy")));
    }

    @ParameterizedTest
    @MethodSource
    void needsAnOption(UnaryOperator<String> change, String message, UnaryOperator<FileOptions> fix)
            throws IOException {
        Path csv = sample(change);
        assertThatThrownBy(() -> rows(csv)).isInstanceOf(DataException.class).hasMessageContaining(message);
        assertThat(rows(ArrowFiles.open(csv, allocator, fix.apply(options)))).isEqualTo(rows(SAMPLE));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            a,b/1,x/2,"y/3,z      # line 3: a quote is never closed
            a,b/1,"x"y            # line 2: Unexpected character after closing quote
            a,b/1,x/2             # line 3: this row has 1 field, but the header on line 1 has 2
            a,b/1,x/2,y,z         # line 3: this row has 3 fields
            a;b,c/1;2,5           # --delimiter
            /  /                  # no header row
            """)
    void malformedTextIsRefused(String lines, String message) {
        assertThatThrownBy(() -> rows(file("in.csv", lines.replace('/', '\n'))))
                .isInstanceOf(DataException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ISO-8859-1", "UTF-16"})
    void otherEncodingsAreRefused(String charset) throws IOException {
        Path csv = Files.write(folder.resolve("in.csv"), "region\nÎle\n".getBytes(Charset.forName(charset)));
        assertThatThrownBy(() -> rows(csv))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("CSV UTF-8", "--encoding");
    }

    @ParameterizedTest
    @CsvSource({"windows-1252, Île €", "UTF-16, Île 😀", "UTF-16LE, 😀", "Shift_JIS, 東京表"})
    void anEncodingThatIsNamedIsRead(Charset encoding, String place) throws IOException {
        Path csv = Files.write(folder.resolve("in.csv"), ("place\n" + (place + "\n").repeat(9000)).getBytes(encoding));
        assertThat(rows(ArrowFiles.open(csv, allocator, options.withEncoding(encoding))))
                .hasSize(9000)
                .containsOnly(place);
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, line 100002: this is neither", "US-ASCII, this is not US-ASCII text"})
    void lateBytesThatAreNotInTheEncodingAreRefused(Charset encoding, String message) throws IOException {
        byte[] bytes = ("place\n" + "Rome\n".repeat(100_000) + "Île\n").getBytes(StandardCharsets.ISO_8859_1);
        Path csv = Files.write(folder.resolve("in.csv"), bytes);
        assertThatThrownBy(() -> ArrowFiles.open(csv, allocator, options.withEncoding(encoding)))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll(message, "--encoding");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            a,b/x,1/,/y,2         # 2 # 1 row with no values left out
            a/1//2//              # 2 # 1 row with no values left out
            a,b/x,1/y,2/Total,3   # 3 # line 4: this looks like a total
            x,1.5/y,2.5           # 1 # line 1: this looks like data
            8:45,1/9:30,2         # 1 # line 1: this looks like data
            """)
    void whatMayBeAMistakeGetsAWarning(String lines, int rows, String warning) throws IOException {
        assertThat(rows(file("in.csv", lines.replace('/', '\n')))).hasSize(rows);
        assertThat(warnings).singleElement().asString().contains(warning);
    }

    @Test
    void aDataFramesIndexAndYearsAsNamesAreOrdinary() throws IOException {
        Path csv = file("in.csv", ",2023,2024\nx,1,2\n");
        assertThat(schema(csv).getFields()).extracting(Field::getName).containsExactly("column1", "2023", "2024");
        assertThat(warnings).isEmpty();
    }

    @Test
    void theLastRowOfManyBatchesDecidesTheType() throws IOException {
        List<String> rows = rows(file("in.csv", "n\n" + "1\n".repeat(70_000) + "2.5\n"));
        assertThat(rows).hasSize(70_001).startsWith("1.0").endsWith("2.5");
    }

    private Path sample(UnaryOperator<String> change) throws IOException {
        return file("sales.csv", change.apply(Files.readString(SAMPLE.resolveSibling("sales.csv"))));
    }
}
