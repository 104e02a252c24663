package dev.mullion.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypesTest extends SparkTest {
    private static final List<String> VALUES = List.of(
            "id > 2",
            "tinyint(id)",
            "smallint(id)",
            "float(id / 3)",
            "CAST(id / 7 AS DECIMAL(38, 30))",
            "binary(string(id))",
            "date_from_unix_date(int(id))",
            "timestamp_micros(id)",
            "make_dt_interval(int(id))",
            "make_ym_interval(int(id))",
            // Before 4.3, Spark's own conversion to Arrow refuses hours that come to more than 292 years.
            "make_interval(int(id), 1, 0, 2, " + (SPARK.version().matches("4\\.[012]\\..*") ? 2_000_000 : 3_000_000)
                    + ")",
            "array(id, NULL)",
            "array(collate(string(id), 'UNICODE_CI'))",
            "map(string(id), array(id))",
            "named_struct('a', id, 'a', string(id), 'b', NULL)",
            "parse_json(string(id))",
            "NULL");

    @Test
    void everyTypePassesThroughAndCanBePicked() {
        Dataset<Row> input = SPARK.range(6)
                .selectExpr(Stream.concat(
                                Stream.of("id", "id % 2 AS g"),
                                IntStream.range(0, VALUES.size())
                                        .mapToObj(i -> "IF(id = 1, NULL, " + VALUES.get(i) + ") AS c" + i))
                        .toArray(String[]::new));
        input.createOrReplaceTempView("t");
        // The second shuffle carries what the first picked.
        String sql = IntStream.range(0, VALUES.size())
                .mapToObj(i -> "lag(c" + i + ") OVER (PARTITION BY g ORDER BY id) AS p" + i)
                .collect(Collectors.joining(", ", "SELECT *, ", ", count(*) OVER (PARTITION BY id) AS n FROM t"));
        Dataset<Row> actual = apply(input, sql);
        Dataset<Row> expected = SPARK.sql(sql);
        assertThat(typesOf(actual)).isEqualTo(typesOf(expected));
        assertThat(textOf(actual)).containsExactlyInAnyOrderElementsOf(textOf(expected));
    }

    @Test
    void typesThatSparkLacksWiden() {
        Dataset<Row> result = apply(SPARK.range(1).toDF(), """
                SELECT CAST(id + 255 AS UTINYINT) AS a, CAST(id + 65535 AS USMALLINT) AS b,
                  CAST(id + 4294967295 AS UINTEGER) AS c, CAST(id + 18446744073709551615 AS UBIGINT) AS d,
                  CAST(id + 15 AS U4) AS e, CAST(id + 1.5 AS FLOAT16) AS f,
                  CAST('2024-05-06 07:08:09.123' AS TIMESTAMP_MS) AS g
                FROM t""");
        assertThat(result.schema().simpleString())
                .isEqualTo("struct<a:smallint,b:int,c:bigint,d:decimal(20,0),e:smallint,f:float,g:timestamp_ntz>");
        assertThat(textOf(result))
                .containsExactly("[255,65535,4294967295,18446744073709551615,15,1.5,2024-05-06T07:08:09.123]");
    }

    @Test
    void anUnsignedKeyKeepsItsOrderAcrossShuffles() {
        Dataset<Row> result = apply(SPARK.range(3).toDF(), """
                SELECT CAST(id + 9223372036854775807.0 AS UBIGINT) AS u, lag(u) OVER (PARTITION BY id * 0 ORDER BY u) AS v
                FROM t ORDER BY u DESC""");
        assertThat(textOf(result))
                .containsExactly(
                        "[9223372036854775809,9223372036854775808]",
                        "[9223372036854775808,9223372036854775807]",
                        "[9223372036854775807,null]");
    }

    @Test
    void timesOfDay() {
        assumeFalse(SPARK.version().startsWith("4.0."), "Spark 4.0 has no TIME");
        Dataset<Row> result = apply(
                SPARK.sql("SELECT 1 AS g, TIME '01:02:03.5' AS t"),
                "max(t) OVER (PARTITION BY g) AS a, CAST('04:05:06' AS TIME) AS b");
        assertThat(textOf(result)).containsExactly("[1,01:02:03.500,01:02:03.500,04:05:06]");
    }

    @ParameterizedTest
    @CsvSource({"Europe/Berlin, 0", "+8:00, 7", "-3:3, 20", "PST, 15"})
    void calendarsFollowTheSessionsTimeZone(String zone, long hour) {
        var session = SPARK.newSession();
        session.conf().set("spark.sql.session.timeZone", zone);
        Dataset<Row> result =
                apply(session.sql("SELECT TIMESTAMP '2024-01-01 23:30:00Z' AS t"), "extract(hour FROM t) AS h");

        assertThat(result.first().getLong(1)).isEqualTo(hour);
    }

    @Test
    void structsAndIntervalsAreMadeAndTakenApart() {
        Dataset<Row> result = apply(
                SPARK.sql("SELECT array(named_struct('n', 1)) AS items, make_ym_interval(1) AS span, 'a' AS s"), """
                SELECT items[1] AS a, named_struct('s', s, 'items', items) AS b, count(DISTINCT (s, items)) OVER w AS c
                FROM t WINDOW w AS (PARTITION BY span)""");

        assertThat(result.schema().simpleString())
                .isEqualTo("struct<a:struct<n:int>,b:struct<s:string,items:array<struct<n:int>>>,c:bigint>");
        assertThat(result.toJSON().first()).isEqualTo("""
                {"a":{"n":1},"b":{"s":"a","items":[{"n":1}]},"c":1}""");
    }

    @Test
    void columnsKeepTheirNamesAndFields() {
        Dataset<Row> input = SPARK.sql("SELECT 1 AS `a.b`, 2 AS x, 3 AS X, 4 AS `c``d`, 5 AS slot0, 6 AS slot0,"
                        + " collate('q', 'UTF8_LCASE') AS loose")
                .withColumn(
                        "noted",
                        functions
                                .lit(7)
                                .as(
                                        "noted",
                                        new MetadataBuilder()
                                                .putString("unit", "kg")
                                                .build()));
        Dataset<Row> result = apply(input, "sum(\"X\" + \"c`d\") OVER (PARTITION BY \"a.b\" ORDER BY x) AS \"A.B\"");
        assertThat(result.schema().fields()).startsWith(input.schema().fields());
        assertThat(result.columns()).endsWith("A.B");
        assertThat(textOf(result)).containsExactly("[1,2,3,4,5,6,q,7,7]");
    }

    private static List<DataType> typesOf(Dataset<Row> dataset) {
        return Stream.of(dataset.schema().fields()).map(StructField::dataType).toList();
    }

    private static List<String> textOf(Dataset<Row> dataset) {
        return Events.collect(dataset).stream()
                .map(row -> row.stream()
                        .map(value -> value instanceof byte[] bytes ? Arrays.toString(bytes) : String.valueOf(value))
                        .collect(Collectors.joining(",", "[", "]")))
                .toList();
    }
}
