package dev.mullion.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.engine.column.type.TypeNames;
import dev.mullion.model.DataException;
import dev.mullion.model.RequestException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvValuesTest extends FileTest {
    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            1 & -2 & +3 & NA                      # int64             # 1 & -2 & 3 & null
            9007199254740993 & 1                  # int64             # 9007199254740993 & 1
            9223372036854775808 & 1               # decimal128(38, 0) # 9223372036854775808 & 1
            007 & 12345                           # utf8              # 007 & 12345
            +4915112345678 & +4915112345679       # utf8              # +4915112345678 & +4915112345679
            1 & 2.5 & 1e3 & .5                    # float64           # 1.0 & 2.5 & 1000.0 & 0.5
            nan & -inf & 1.234                    # float64           # NaN & -Infinity & 1.234
            1,234 & 1,234,567                     # int64             # 1234 & 1234567
            1,234 & 5.5                           # float64           # 1234.0 & 5.5
            TRUE & false & null                   # bool              # true & false & null
            NA & null & Norway                    # utf8              # NA & null & Norway
            10.0.0.1 & 192.168.1.20 & 1.2.3       # utf8              # 10.0.0.1 & 192.168.1.20 & 1.2.3
            1f & 2d & 0x10                        # utf8              # 1f & 2d & 0x10
            Jan 1 2000 & Feb 1 2000               # date32            # 2000-01-01 & 2000-02-01
            01/02/2024 & 13/02/2024               # date32            # 2024-02-01 & 2024-02-13
            01/02/2024 & 01/13/2024               # date32            # 2024-01-02 & 2024-01-13
            01/01/2024 & 02/02/2024               # date32            # 2024-01-01 & 2024-02-02
            2024-03-01 9:05 & 2024-03-02          # timestamp[us]     # 2024-03-01T09:05:00 & 2024-03-02T00:00:00
            3/13/2024 12:05 AM & 3/1/2024 1:00 PM # timestamp[us]     # 2024-03-13T00:05:00 & 2024-03-01T13:00:00
            1969-12-31T23:59:59.123456789         # timestamp[ns]     # 1969-12-31T23:59:59.123456789
            2024-03-01T10:00:00+02:00             # timestamp[us, UTC] # 2024-03-01T08:00:00Z
            09:05 & 13:00                         # time[ns]          # 09:05:00 & 13:00:00
            8:45 & 08:45:10.5 & 1:15 PM & NA      # time[ns]          # 08:45:00 & 08:45:10.5 & 13:15:00 & null
            12:00 am & 12:00PM                    # time[ns]          # 00:00:00 & 12:00:00
            8:45 & 9:30 & 25:10                   # utf8              # 8:45 & 9:30 & 25:10
            13:15 PM & 8:60 & 1:2                 # utf8              # 13:15 PM & 8:60 & 1:2
            """)
    void infersATypeFromTheWholeColumn(String cells, String type, String values) throws IOException {
        Path csv = column(cells);
        assertThat(TypeNames.of(schema(csv).findField("v"))).isEqualTo(type);
        assertThat(values(csv, options)).isEqualTo(values);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            01/02/2024 & 03/02/2024           # --date-format d/M/yyyy or --date-format M/d/yyyy
            13/02/2024 & 02/13/2024           # line 3: column "v": "02/13/2024" is not a date like those above it
            2024-02-28 & 2024-02-30           # line 3
            Jan 2000 & Feb 2000               # --date-format
            2024-03-01 10:00Z & 2024-03-01 11:00 # lacks a UTC offset
            1 & 2 & about 3                   # line 4: column "v": "about 3" is not a plain number
            $5.00 & $12.00                    # is not a plain number
            5% & 12%                          # is not a plain number
            1,234 & 2,500 & 7                 # could be 1234 or 1.234
            1,5 & 2                           # --decimal-comma
            9007199254740993 & 0.5            # would be rounded
            """)
    void aDoubtfulColumnIsRefusedUnlessThePlanOnlyPassesItOn(String cells, String message) throws IOException {
        Path csv = column(cells);
        for (FileOptions reading : List.of(
                options,
                options.withPlan(Mullion.sql("rank() OVER (ORDER BY v) AS r")),
                options.withPlan(Mullion.sql("sum(v) OVER () AS s")))) {
            assertThatThrownBy(() -> values(csv, reading))
                    .isInstanceOf(DataException.class)
                    .hasMessageContainingAll(message, "--types v=text");
        }
        assertThat(values(csv, options.withPlan(Mullion.sql("rank() OVER (ORDER BY k) AS r"))))
                .isEqualTo(cells);
        for (String passing : List.of("SELECT k, v AS w", "SELECT * EXCLUDE (v)")) {
            assertThat(values(csv, options.withPlan(Mullion.sql(passing)))).isEqualTo(cells);
        }
        assertThat(values(csv, options.withType("v", "text"))).isEqualTo(cells);
    }

    @Test
    void aColumnWithoutValuesServesAsAnyType() throws IOException {
        WindowPlan plan = Mullion.sql("v - lag(v) OVER (PARTITION BY k) AS change");
        FileOptions reading = options.withPlan(plan);
        assertThat(rows(plan.apply(
                        ArrowFiles.source(file("in.csv", "k,v,note\nk,,NA\nk,NA,\n"), allocator, reading), allocator)))
                .containsExactly("k|null|NA|null", "k|null|null|null");
        assertThat(rows(plan.apply(ArrowFiles.source(file("in.csv", "k,v\n"), allocator, reading), allocator)))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    SELECT note, k FROM t                  | Utf8
                    SELECT note, v + 1 AS w FROM t         | Null
                    SELECT note AS n, v + 1 AS w FROM t    | Null
                    SELECT *, v + 1 AS w FROM t            | Utf8
                    SELECT DISTINCT *, v + 1 AS w FROM t   | Utf8
                    """)
    void aColumnWithoutValuesIsNullWhereItIsNamedAndTextWillNotDo(String sql, String type) throws IOException {
        WindowPlan plan = Mullion.sql(sql);
        Path csv = file("in.csv", "note,k,v\nNA,k,\n,k,\n");
        try (ArrowReader result = plan.apply(ArrowFiles.source(csv, allocator, options.withPlan(plan)), allocator)) {
            assertThat(result.getVectorSchemaRoot().getVector(0).getField().getType())
                    .hasToString(type);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT DISTINCT * FROM t", "SELECT * FROM t ORDER BY 2"})
    void aDoubtfulColumnThatOnlyAWildcardReachesIsTextWithAWarning(String sql) throws IOException {
        Path csv = file("in.csv", "k,v,x\nk,01/02/2024,1\nk,03/04/2024,2\n");
        assertThat(values(csv, options.withPlan(Mullion.sql(sql)))).isEqualTo("01/02/2024|1 & 03/04/2024|2");
        assertThat(warnings).singleElement().asString().contains("line 2", "compared as text");
    }

    @Test
    void spacesAroundTextAreKeptAndWarnedOfWhereThePlanReadsIt() throws IOException {
        Path csv = file("in.csv", "k,v\nk,North\nk,North \n");
        values(csv, options.withPlan(Mullion.sql("rank() OVER (ORDER BY k) AS r")));
        assertThat(warnings).isEmpty();
        assertThat(values(csv, options.withPlan(Mullion.sql("count(*) OVER (PARTITION BY v) AS n"))))
                .isEqualTo("North & North ");
        assertThat(warnings).singleElement().asString().contains("line 3", "spaces around it");
    }

    @Test
    void threeDecimalsBesideSemicolonsMayBeThousands() throws IOException {
        Path csv = file("in.csv", "k;v\nk;1.234\nk;500\n");
        assertThatThrownBy(() -> rows(csv)).hasMessageContaining("could be 1.234 or 1234");
        assertThat(values(csv, options.withDecimalComma(true))).isEqualTo("1234 & 500");
        assertThat(values(csv, options.withType("v", "float64"))).isEqualTo("1.234 & 500.0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            dd/MM/yyyy       # 01/02/2024         # 2024-02-01
            M/d/yyyy         # 01/02/2024 7:30 PM # 2024-01-02T19:30:00
            yyyyMMdd         # 20240311           # 2024-03-11
            MMM yyyy         # jan 2000           # 2000-01-01
            yyyy-dd-MM       # 2024-01-02         # 2024-02-01
            dd.MM.yyyy HH'h' # 01.02.2024 13h     # 2024-02-01T13:00:00
            """)
    void aDateFormatSettlesTheSpelling(String pattern, String cell, String value) throws IOException {
        assertThat(values(column(cell), options.withDateFormat(pattern))).isEqualTo(value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dd/mm/yyyy", "DD/MM/YYYY", "yyyy-MM-dd hh:mm", "%Y-%m-%d", "bogus"})
    void aDateFormatThatLosesFieldsIsRefused(String pattern) {
        assertThatThrownBy(() -> options.withDateFormat(pattern))
                .isInstanceOf(RequestException.class)
                .hasMessageContaining(pattern);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            int8         # -128 & 007           # -128 & 7              # 128
            int32        # 3.0                  # 3                     # 3.5
            uint64       # 18446744073709551615 # 18446744073709551615  # -1
            u4           # 0 & 15               # 0 & 15                # 16
            float32      # 0.1 & inf            # 0.1 & Infinity        # 1e39
            decimal(4,2) # 12.5                 # 12.50                 # 0.125
            bool         # 1 & False            # true & false          # yes
            time         # 9:05 pm              # 21:05:00              # 24:00
            date         # 2024-03-01 00:00     # 2024-03-01            # 2024-03-01 10:00
            timestamp    # 2024-03-01           # 2024-03-01T00:00:00   # soon
            """)
    void aGivenTypeTakesOnlyWhatItHoldsExactly(String type, String cells, String values, String misfit)
            throws IOException {
        FileOptions typed = options.withType("v", type);
        assertThat(values(column(cells), typed)).isEqualTo(values);
        assertThatThrownBy(() -> values(column(misfit), typed))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("line 2", "\"v\"", misfit);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\""})
    void aCellMayHold16MiB(String quote) throws IOException {
        String longest = "x".repeat(16 << 20);
        assertThat(values(file("in.csv", "k,v\nk," + quote + longest + quote + "\n"), options)
                        .length())
                .isEqualTo(longest.length());
        Path tooLong = file("in.csv", "k,v\nk,a\nk," + quote + longest + "x".repeat(1 << 16) + quote + "\n");
        assertThatThrownBy(() -> rows(tooLong))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("line 3: a cell is longer than the limit of 16 MiB");
    }

    @Test
    void textAndNullsComeBackAsTyped() throws IOException {
        String csv = "id,note\n007,\" a, \"\"b\"\"\nc \"\n008,\"\"\n009,\n\"\",\n010,=1+1\n";
        assertThat(rows(file("in.csv", csv)))
                .containsExactly("007| a, \"b\"\nc ", "008|", "009|null", "null|null", "010|=1+1");
        assertThat(copy(file("in.csv", csv), "out.csv", options)).hasContent(csv);
    }

    @Test
    void formulasAreEscapedInTextButNotInNumbers() throws IOException {
        Path csv = file("in.csv", "=name,n\n=1+1,-1\n@x,-2\n -y,-3\nplain,4\n");
        assertThat(copy(csv, "out.csv", options.withEscapeFormulas(true)))
                .hasContent("'=name,n\n'=1+1,-1\n'@x,-2\n' -y,-3\nplain,4\n");
    }

    @Test
    void decimalCommasAreWrittenAsTheyAreRead() throws IOException {
        Path csv = file("in.csv", "name;n\na.b;1.234,5\n");
        assertThat(copy(csv, "out.csv", options.withDecimalComma(true))).hasContent("name;n\na.b;1234,5\n");
    }

    private Path column(String cells) throws IOException {
        return file(
                "in.csv",
                Stream.of(cells.split(" & ", -1))
                        .map(cell -> "k,\"" + cell + "\"\n")
                        .collect(Collectors.joining("", "k,v\n", "")));
    }

    private String values(Path csv, FileOptions options) throws IOException {
        return rows(ArrowFiles.open(csv, allocator, options)).stream()
                .map(row -> row.substring(2))
                .collect(Collectors.joining(" & "));
    }
}
