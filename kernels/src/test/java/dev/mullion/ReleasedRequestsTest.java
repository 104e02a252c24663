package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.model.Frame;
import dev.mullion.model.U4;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import dev.mullion.testing.TypeText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What released requests mean, which no comparison of classes can see. A row of released.tsv has a dialect, a request,
 * its last output's name ("=" for the request's own text), and that output's type for each type of the column x ("x"
 * for the same). A "-" was refused, and is free to be accepted later. Add rows, but never change or remove one.
 */
class ReleasedRequestsTest {
    private static final int FIRST_TYPE = 3;
    private static final Map<String, Function<String, WindowPlan>> DIALECTS = Map.of(
            "sql", Mullion::sql,
            "pulse", Mullion::pulse,
            "ggaction", Mullion::ggaction,
            "tamr", Mullion::tamr,
            "vega", Mullion::vega);

    @TestFactory
    Stream<DynamicTest> outputsKeepTheirNamesAndTypes() throws IOException {
        List<String[]> rows = Files.readAllLines(Path.of("src/test/resources/released.tsv")).stream()
                .map(line -> line.split("\t", -1))
                .toList();
        return rows.stream().skip(1).map(row -> DynamicTest.dynamicTest(row[1], () -> check(rows.get(0), row)));
    }

    private static void check(String[] header, String[] row) {
        assertThat(row).hasSameSizeAs(header);
        WindowPlan plan = DIALECTS.get(row[0]).apply(row[1]);
        for (int i = FIRST_TYPE; i < row.length; i++) {
            if (!row[i].equals("-")) {
                Field output = lastOutput(plan, header[i]);
                Field expected = TypeText.parse("", row[i].equals("x") ? header[i] : row[i], 0);
                assertThat(output.getName()).isEqualTo(row[2].equals("=") ? row[1] : row[2]);
                assertThat(typeOf(output)).as("%s on %s", row[1], header[i]).isEqualTo(typeOf(expected));
            }
        }
    }

    private static Field lastOutput(WindowPlan plan, String type) {
        List<Field> fields = Tables.empty()
                .withColumn("t", "int32", List.of())
                .withColumn("x", type, List.of())
                .asRoot((root, dictionaries, allocator) -> plan.outputSchema(root.getSchema(), dictionaries))
                .getFields();
        return fields.get(fields.size() - 1);
    }

    private static String typeOf(Field field) {
        if (field.getDictionary() != null) {
            return "dictionary by " + field.getDictionary().getIndexType();
        }
        return (U4.isU4(field) ? "u4" : field.getType().toString())
                + field.getChildren().stream().map(ReleasedRequestsTest::typeOf).toList();
    }

    /** Callers hold copies of these, made when they were compiled or wrote a file. */
    @Test
    void constantsKeepTheirValues() {
        assertThat(Frame.UNBOUNDED_PRECEDING).isEqualTo(Long.MIN_VALUE);
        assertThat(Frame.UNBOUNDED_FOLLOWING).isEqualTo(Long.MAX_VALUE);
        assertThat(U4.field("x").getMetadata()).containsEntry("ARROW:extension:name", "mullion.u4");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "all",
                "columns",
                "array",
                "position",
                "rollup",
                "cube",
                "grouping",
                "sets",
                "within",
                "to",
                "day",
                "second",
                "min_count",
                "span",
                "fill",
                "hash",
                "for",
                "interval"
            })
    void aLaterKeywordIsStillAColumnsName(String name) {
        TestTable table = Tables.of(name + " int32", 2, 1, 2);
        String request =
                "SELECT @, abs(@) + sum(@) OVER (PARTITION BY @ ORDER BY @) AS r FROM t WHERE @ > 0 ORDER BY @ DESC";
        assertThat(table.sql(request.replace("@", name)).values("r")).containsExactly(6L, 6L, 2L);
        assertThat(table.sql("SELECT DISTINCT @ + 1 @".replace("@", name)).values(name))
                .containsExactly(3L, 2L);
    }
}
