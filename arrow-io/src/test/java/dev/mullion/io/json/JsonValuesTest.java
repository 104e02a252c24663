package dev.mullion.io.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.io.ArrowFiles;
import dev.mullion.model.RequestException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonValuesTest extends JsonTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true ; null ; false                                      | bool
            -9223372036854775808 ; 9223372036854775807 ; 0           | int64
            1 ; 9223372036854775808                                  | decimal128(38, 0)
            -99999999999999999999999999999999999999                  | decimal128(38, 0)
            0.30000000000000004 ; -0.0 ; 1.0E300 ; 4.9E-324          | float64
            "NaN" ; 1.5 ; "-Infinity" ; "Infinity"                   | float64
            "NaN" ; "Infinity"                                       | utf8
            "007" ; "1.5" ; "true" ; "NA" ; "" ; " é😀\\n\\u0000"    | utf8
            null ; null                                              | utf8
            "2024-02-29" ; null ; "0001-01-01"                       | date32
            "2024-03-11T09:30:00" ; "1969-12-31T23:59:59.999999"     | timestamp[us]
            "2024-03-11T09:30:00.123456789Z"                         | timestamp[ns, UTC]
            "1500-03-11T09:30:00.123456789Z"                         | utf8
            "2024-03-11" ; "soon"                                    | utf8
            "2023-02-29"                                             | utf8
            "2024-03-11T24:00"                                       | utf8
            "2024-03-11 10:00 sharp"                                 | utf8
            "01/03/2024"                                             | utf8
            [1,null] ; null ; [] ; [2]                               | list<int64>
            [] ; [null]                                              | list<null>
            {} ; null                                                | struct
            {"a":null,"A":1,"":true} ; null                          | struct<null, int64, bool>
            [[{"on":"2024-03-11"}],null,[null]] ; [[]]               | list<list<struct<date32>>>
            """)
    void valuesComeBackAsTheyWere(String values, String type) throws IOException {
        assertThat(types(column(values))).isEqualTo(type);
        assertThat(values(column(values))).isEqualTo(values);
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 ; 2.50 ; 1e2 ; 0e-999                             | 1.0 ; 2.5 ; 100.0 ; 0.0
            0.10000000000000001 ; 9007199254740992              | 0.1 ; 9007199254740992.0
            1 ; NaN ; Infinity ; -Infinity                      | 1.0 ; "NaN" ; "Infinity" ; "-Infinity"
            "2024-03-11" ; "2024-03-11 09:30"                   | "2024-03-11T00:00:00" ; "2024-03-11T09:30:00"
            "2024-03-11 09:30:00+01" ; "2024-03-11T09:30-0530"  | "2024-03-11T08:30:00Z" ; "2024-03-11T15:00:00Z"
            {"b":1} ; {"a":"\\u00e9","b":2.5}                   | {"b":1.0,"a":null} ; {"b":2.5,"a":"é"}
            """)
    void allRowsSettleTheType(String values, String read) throws IOException {
        assertThat(values(column(values))).isEqualTo(read);
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0.5 ; 9007199254740993         | 9007199254740993     | x=decimal(38,1)
            1.125 ; 98765432109876543.21   | 98765432109876543.21 | x=decimal(38,3)
            1 ; 1e-99999999999             | 1e-99999999999       | x=text
            [0.5] ; [9007199254740993]     | 9007199254740993     | x=text
            """)
    void lostDigitsAreAWarning(String values, String number, String fix) throws IOException {
        assertThat(types(column(values))).contains("float64");
        assertThat(warnings).singleElement().asString().contains("line 2", number + " loses digits", fix);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "Alien" ; 1776                               | mixes 1776 here with a string on line 1
            1 ; true                                     | mixes true here with a number
            {"a":1} ; "NaN"                              | with an object
            [1] ; {"a":1}                                | mixes an object here with an array
            {"a":[1]} ; {"a":["b"]}                      | at .a[]: it mixes "b"
            1 ; 1e999                                    | too large for a float64
            1 ; 100000000000000000000000000000000000000  | more than 38 digits
            "2024-03-11T09:30Z" ; "2024-03-11T09:30"     | lacks a UTC offset
            """)
    void aDoubtfulColumnIsRefusedIfItIsRead(String values, String reason) throws IOException {
        assertRefused(column(values)).hasMessageContainingAll("line 2", reason, "--types x=text");
        options = options.withPlan(Mullion.sql("lag(x) OVER () AS y"));
        assertRefused(column(values)).hasMessageContaining(reason);
        options = options.withPlan(Mullion.sql("row_number() OVER () AS n"));
        assertThat(types(column(values))).isEqualTo("utf8");
    }

    @Test
    void aMixedColumnPassesThroughAsTextWithItsNumbersAsTyped() throws IOException {
        assertThat(run("row_number() OVER () AS n", column("\"a\" ; 1.10 ; null ; {\"k\": [1e2, \"b\", null]}")))
                .containsExactly(
                        "{\"x\":\"a\",\"n\":1}",
                        "{\"x\":\"1.10\",\"n\":2}",
                        "{\"x\":null,\"n\":3}",
                        "{\"x\":\"{\\\"k\\\":[1e2,\\\"b\\\",null]}\",\"n\":4}");
    }

    @Test
    void aMixedColumnUnderAWildcardIsComparedAsText() throws IOException {
        assertThat(run("SELECT DISTINCT * FROM t", column("1 ; \"1\""))).containsExactly("{\"x\":\"1\"}");
        assertThat(warnings).singleElement().asString().endsWith("it is compared as text");
    }

    @Test
    void anEmptyColumnTakesTheTypeThatThePlanNeeds() throws IOException {
        assertThat(run("sum(x) OVER () AS total", column("null"))).containsExactly("{\"x\":null,\"total\":null}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"11/03/2024", "3/11/24 9:30", "11.03.2024", "2024/3/11", "11 Mar 2024", "Mar 11, 2024"})
    void sortingByDatesThatAreTextIsAWarning(String date) throws IOException {
        Path path = column('"' + date + '"');
        run("lag(x) OVER () AS y", path);
        assertThat(warnings).isEmpty();
        run("rank() OVER (ORDER BY x) AS y", path);
        assertThat(warnings).singleElement().asString().contains("line 1", "compared as text", "--date-format");
    }

    @Test
    void aDateFormatIsHonoured() throws IOException {
        options = options.withDateFormat("d/M/yyyy");
        assertThat(values(column("\"1/3/2024\" ; null"))).isEqualTo("\"2024-03-01\" ; null");
        assertThat(values(column("\"1/3/2024 9:30\""))).isEqualTo("\"2024-03-01T09:30:00\"");
        assertThat(types(column("\"2024-03-01\""))).isEqualTo("date32");
        assertThat(types(column("\"soon\""))).isEqualTo("utf8");
        assertRefused(column("\"1/3/2024\" ; \"3/25/2024\"")).hasMessageContainingAll("line 2", "--date-format");
        options = options.withDateFormat("yyyyMMdd").withType("x", "date");
        assertThat(values(column("20240311"))).isEqualTo("\"2024-03-11\"");
    }

    @Test
    void datesBoundARangeFrame() throws IOException {
        String count = "count(*) OVER (ORDER BY x RANGE INTERVAL '1 day' PRECEDING) AS n";
        assertThat(run(count, column("\"2024-02-28\" ; \"2024-03-01\" ; \"2024-03-02\"")))
                .containsExactly(
                        "{\"x\":\"2024-02-28\",\"n\":1}",
                        "{\"x\":\"2024-03-01\",\"n\":1}",
                        "{\"x\":\"2024-03-02\",\"n\":2}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            text         | "2024-03-11" ; 1.10 ; [true]       | utf8             | "2024-03-11" ; "1.10" ; "[true]"
            float64      | 1 ; "2.5" ; "NA" ; -Infinity       | float64          | 1.0 ; 2.5 ; null ; "-Infinity"
            float32      | 0.1 ; -0.0 ; NaN                   | float32          | 0.1 ; -0.0 ; "NaN"
            int8         | -128 ; 1e2 ; "007"                 | int8             | -128 ; 100 ; 7
            uint64       | 18446744073709551615               | uint64           | 18446744073709551615
            u4           | 15                                 | u4               | 15
            decimal(9,2) | 1.5 ; 2                            | decimal128(9, 2) | 1.50 ; 2.00
            bool         | 1 ; "FALSE" ; true                 | bool             | true ; false ; true
            date         | "2024-03-11T00:00:00.000" ; ""     | date32           | "2024-03-11" ; null
            time         | "8:45" ; "1:15 PM" ; "09:00:01.5"  | time[ns]         | "08:45:00" ; "13:15:00" ; "09:00:01.5"
            timestamp    | "NA" ; "2024-03-11T09:30+01:00"    | timestamp[us, UTC] | null ; "2024-03-11T08:30:00Z"
            """)
    void aDeclaredTypeIsHonoured(String declared, String values, String type, String read) throws IOException {
        options = options.withType("x", declared);
        assertThat(types(column(values))).isEqualTo(type);
        assertThat(values(column(values))).isEqualTo(read);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "int8 128",
                "int64 1.5",
                "int64 1e999999999",
                "int64 [1]",
                "u4 16",
                "uint8 -1",
                "decimal(3,1) 0.25",
                "decimal(3,1) 100",
                "float32 1e39",
                "float64 1e999",
                "float64 \"1d\"",
                "bool 2",
                "date \"2024-03-11T09:30\"",
                "timestamp 1710149400000",
                "time \"25:00\""
            })
    void aValueThatADeclaredTypeCannotHoldIsRefused(String typeAndValue) throws IOException {
        String[] parts = typeAndValue.split(" ", -1);
        options = options.withType("x", parts[0]);
        assertRefused(column("null ; " + parts[1])).hasMessageContainingAll("line 2", "does not fit");
    }

    @Test
    void aDeclaredColumnMustExist() {
        options = options.withType("y", "text");
        assertThatThrownBy(() -> rows(column("1")))
                .isInstanceOf(RequestException.class)
                .hasMessageContaining("--types names \"y\"");
    }

    private List<String> run(String sql, Path path) throws IOException {
        WindowPlan plan = Mullion.sql(sql);
        return rows(plan.apply(ArrowFiles.source(path, allocator, options.withPlan(plan)), allocator));
    }
}
