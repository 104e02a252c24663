package dev.mullion.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.engine.column.type.TypeNames;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A CSV number keeps its digits, or a warning says that it does not. */
class CsvDigitsTest extends FileTest {
    private static final String NUMBERS = """
            k,version,code,money,count,flag,day
            2,1.10,12E3,98765432109876543.21,+3,TRUE,11 Mar 2024
            1,1.1,-inf,-0.50,"1,234,567",False,12 Mar 2024
            """;

    private Path run(String request, String csv, String name, FileOptions given) throws IOException {
        WindowPlan plan = Mullion.sql(request);
        Path output = folder.resolve(name);
        FileOptions files = given.withPlan(plan).withOutput(output);
        try (ArrowReader result = plan.apply(ArrowFiles.source(file("in.csv", csv), allocator, files), allocator)) {
            ArrowFiles.write(result, output, allocator, files);
        }
        return output;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatOnlyPassesThroughComesOutAsTyped(boolean escape) throws IOException {
        assertThat(run("SELECT *, money AS m ORDER BY k", NUMBERS, "out.csv", options.withEscapeFormulas(escape)))
                .hasContent("""
                        k,version,code,money,count,flag,day,m
                        1,1.1,-inf,-0.50,"1,234,567",False,2024-03-12,-0.50
                        2,1.10,12E3,98765432109876543.21,+3,TRUE,2024-03-11,98765432109876543.21
                        """);
        assertThat(warnings).isEmpty();
    }

    @Test
    void whatLooksLikeTimesPassesThroughAsTyped() throws IOException {
        assertThat(run("SELECT * ORDER BY at", "at,lap\n10:05,3:45\n8:45,12:01\n", "out.csv", options))
                .hasContent("at,lap\n08:45:00,12:01\n10:05:00,3:45\n");
    }

    @Test
    void nullsGivenTypesAndColumnsThatAreReadKeepTheirRules() throws IOException {
        FileOptions given = options.withDecimalComma(true).withType("c", "decimal(5,3)");
        assertThat(run("b + 1 AS d", "a;b;c\n1.234,50;1,50;1,5\nNA;2;2\n", "out.csv", given))
                .hasContent("a;b;c;d\n1.234,50;1,5;1,500;2,5\n;2,0;2,000;3,0\n");
    }

    @Test
    void aColumnStaysANumberWhereverAnExpressionNamesIt() throws IOException {
        assertThat(run("SELECT v FROM (SELECT v, v + 1 AS unused)", "v\n1.50\n", "out.csv", options))
                .hasContent("v\n1.5\n");
    }

    @Test
    void arrowOutputHasNumbersAndAWarning() throws IOException {
        assertThat(schema(run("SELECT *", NUMBERS, "out.arrow", options)).getFields())
                .extracting(TypeNames::of)
                .containsExactly("int64", "float64", "float64", "float64", "int64", "bool", "date32");
        assertThat(warnings)
                .singleElement()
                .asString()
                .contains("line 2: column \"money\": \"98765432109876543.21\" loses digits")
                .endsWith("--types 'money=decimal(38,2)'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            98765432109876543.21    # decimal(38,2)
            0.12345678901234567891  # decimal(38,20)
            1.00000000000000001E3   # decimal(38,14)
            1e-400                  # text
            """)
    void theAdvisedTypeKeepsTheDigits(String cell, String type) throws IOException {
        String csv = "v\n0.5\n" + cell + "\n";
        run("lag(v) OVER () AS w", csv, "out.csv", options);
        assertThat(warnings).singleElement().asString().contains("line 3", "loses digits", "v=" + type);
        warnings.clear();
        run("lag(v) OVER () AS w", csv, "out.csv", options.withType("v", type));
        run("lag(v) OVER () AS w", csv, "out.csv", options.withType("v", "float64"));
        run("SELECT row_number() OVER () AS n", csv, "out.arrow", options);
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0.30000000000000004",
                "0.10000000000000001",
                "1.000000000000000056e-01",
                "0.10000000000000000000",
                "5.684341886080802e-14",
                "1e23",
                "5e-324",
                "0e0"
            })
    void aFloatAsAnyProgramPrintsItLosesNothing(String cell) throws IOException {
        assertThat(rows(run("SELECT v + 0 AS w", "v\n" + cell + "\n", "out.arrow", options)))
                .map(Double::valueOf)
                .containsExactly(Double.valueOf(cell));
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "count(*) OVER (PARTITION BY version) AS n",
                "rank() OVER (ORDER BY version) AS n",
                "count(DISTINCT version) OVER () AS n",
                "SELECT DISTINCT version",
                "SELECT k ORDER BY version"
            })
    void twoSpellingsOfOneKeyAreWarnedOf(String request) throws IOException {
        run(request, NUMBERS, "out.csv", options);
        assertThat(warnings)
                .singleElement()
                .asString()
                .contains("line 3: column \"version\": \"1.1\" and \"1.10\"")
                .endsWith("--types version=text");
    }

    @Test
    void spellingsMatterOnlyInAKeyAndOnlyIfTheyMerge() throws IOException {
        assertThat(run("sum(v) OVER (PARTITION BY k) AS s", "k,v\n1.10,1.5\n1.10,1.50\n1.2,2\n", "out.csv", options))
                .hasContent("k,v,s\n1.1,1.5,3.0\n1.1,1.5,3.0\n1.2,2.0,2.0\n");
        assertThat(warnings).isEmpty();
    }
}
