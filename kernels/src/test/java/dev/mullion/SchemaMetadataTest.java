package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What producers say in a schema's metadata reaches a result only as far as it is true of it. */
class SchemaMetadataTest {
    private static final String ADD = "row_number() OVER (ORDER BY b) AS n";
    private static final String RANGE =
            "{\"kind\": \"range\", \"name\": null, \"start\": 10, \"stop\": 13, \"step\": 1}";
    private static final String TEXT_LABELS = "{\"name\": null, \"pandas_type\": \"unicode\"}";

    private static String pandas(String index, String labels) {
        return """
                {"index_columns": [%s], "column_indexes": [%s], "attributes": {"unit": "kg"}, "columns": [
                  {"name": "a", "field_name": "a", "numpy_type": "Int64"},
                  {"name": null, "field_name": "b", "numpy_type": "Int64"}]}""".formatted(index, labels);
    }

    private static Map<String, String> after(String request, Map<String, String> metadata) {
        List<Field> fields = Stream.of("a", "b")
                .map(name -> Field.nullable(name, new ArrowType.Int(64, true)))
                .toList();
        return Mullion.sql(request).outputSchema(new Schema(fields, metadata)).getCustomMetadata();
    }

    private static JsonNode json(String request, String key, String value) throws IOException {
        return new ObjectMapper().readTree(after(request, Map.of(key, value)).get(key));
    }

    @Test
    void addedColumnsLeavePandasMetadataAsItWas() {
        Map<String, String> metadata = Map.of("pandas", pandas(RANGE, TEXT_LABELS));
        assertThat(after(ADD, metadata)).isEqualTo(metadata);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * ORDER BY a",
                "SELECT * WHERE a > 0",
                "SELECT * LIMIT 2",
                "SELECT DISTINCT *",
                "SELECT * QUALIFY rank() OVER (ORDER BY a) = 1",
                "SELECT * FROM (SELECT * ORDER BY a)"
            })
    void aRangeIndexGoesWhenRowsMove(String request) throws IOException {
        JsonNode pandas = json(request, "pandas", pandas(RANGE, TEXT_LABELS));
        assertThat(pandas.get("index_columns")).hasToString("[]");
        assertThat(pandas.findValuesAsText("field_name")).containsExactly("a", "b");
        assertThat(pandas.get("attributes")).hasToString("{\"unit\":\"kg\"}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            SELECT * ORDER BY a           # [a, b] # ["b"]
            SELECT b, a                   # [a, b] # ["b"]
            SELECT * REPLACE (a / 2 AS a) # [b]    # ["b"]
            SELECT * REPLACE (b + 1 AS b) # [a]    # []
            SELECT * EXCLUDE (b)          # [a]    # []
            SELECT a AS b, b AS a         # []     # []
            """)
    void onlyIntactColumnsStayDescribed(String request, String columns, String index) throws IOException {
        JsonNode pandas = json(request, "pandas", pandas("\"b\"", TEXT_LABELS));
        assertThat(pandas.findValuesAsText("field_name")).hasToString(columns);
        assertThat(pandas.get("index_columns")).hasToString(index);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"pandas_type\": \"int64\"}", TEXT_LABELS + ", " + TEXT_LABELS})
    void aNewNameIsNoNumberOrTuple(String labels) throws IOException {
        assertThat(json(ADD, "pandas", pandas(RANGE, labels)).get("column_indexes"))
                .hasToString("[]");
        assertThat(json("SELECT a", "pandas", pandas(RANGE, labels)).get("column_indexes"))
                .isNotEmpty();
    }

    @Test
    void pythonsNanStaysANumber() {
        assertThat(after("SELECT a", Map.of("pandas", "{\"index_columns\": [\"b\"], \"attributes\": {\"x\": NaN}}")))
                .containsEntry("pandas", "{\"index_columns\":[],\"attributes\":{\"x\":NaN}}");
    }

    @Test
    void geometriesStayDescribedWhileTheyAreThere() throws IOException {
        String geo = "{\"primary_column\": \"a\", \"columns\": {\"a\": {\"crs\": 1, \"bbox\": [0]}, \"b\": {}}}";
        assertThat(after(ADD, Map.of("geo", geo))).containsEntry("geo", geo);
        assertThat(json("SELECT a LIMIT 1", "geo", geo).get("columns")).hasToString("{\"a\":{\"crs\":1}}");
        assertThat(after("SELECT b", Map.of("geo", geo))).isEmpty();
    }

    @Test
    void whatCannotBeEditedStaysOrGoesWhole() {
        Map<String, String> metadata = Map.of("r", "A\n3", "ARROW:schema", "x", "origin", "x", "pandas", "no JSON");
        assertThat(after("SELECT *", metadata)).isEqualTo(metadata);
        assertThat(after(ADD, metadata)).containsOnlyKeys("r", "origin", "pandas");
        assertThat(after("SELECT * ORDER BY a", metadata)).containsOnlyKeys("ARROW:schema", "origin", "pandas");
        assertThat(after("SELECT a", metadata)).containsOnlyKeys("origin", "pandas");
    }
}
