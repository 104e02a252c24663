package dev.mullion.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mullion.testing.Tables;
import dev.mullion.testing.TestColumn;
import dev.mullion.testing.TestTable;
import dev.mullion.testing.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each SQL block of these pages runs on the latest table whose headings have types, and gives the table after it. */
class SqlExamplesTest {
    private static final double HALF_THE_LAST_PLACE = 0.0005;

    static Stream<Arguments> examples() {
        return Stream.of("docs/recipes.md", "docs/sql.md").flatMap(name -> {
            List<Page.Block> blocks = new Page(name).blocks();
            List<Arguments> examples = new ArrayList<>();
            Page.Block input = null;
            for (int i = 0; i < blocks.size(); i++) {
                Page.Block block = blocks.get(i);
                if (block.language().equals("sql")) {
                    examples.add(Arguments.of(name, block.text(), input, blocks.get(i + 1)));
                } else if (block.language().equals(Page.Block.TABLE)
                        && block.rows().get(0).get(0).endsWith("`")) {
                    input = block;
                }
            }
            assertThat(examples).as(name).isNotEmpty();
            return examples.stream();
        });
    }

    @ParameterizedTest(name = "{0} {index}")
    @MethodSource("examples")
    void givesTheTableShown(String page, String sql, Page.Block input, Page.Block output) {
        TestTable result = table(input).sql(sql);
        assertThat(result.names()).as(sql).isEqualTo(output.rows().get(0));
        for (int i = 0; i < result.columns().size(); i++) {
            TestColumn column = result.columns().get(i);
            List<Object> shown = cells(output, i);
            assertThat(column.values()).as(sql).hasSameSizeAs(shown);
            for (int row = 0; row < shown.size(); row++) {
                Object expected = Values.of(column.field(), shown.get(row));
                if (column.values().get(row) instanceof Double actual && expected instanceof Double rounded) {
                    assertThat(actual).as("%s in %s", column, page).isCloseTo(rounded, within(HALF_THE_LAST_PLACE));
                } else {
                    assertThat(column.values().get(row))
                            .as("%s in %s", column, page)
                            .isEqualTo(expected);
                }
            }
        }
    }

    private static TestTable table(Page.Block block) {
        TestTable table = Tables.empty();
        for (String heading : block.rows().get(0)) {
            table = table.with(
                    heading.replace("`", ""),
                    cells(block, table.columns().size()).toArray());
        }
        return table;
    }

    private static List<Object> cells(Page.Block table, int column) {
        return table.rows().stream()
                .skip(1)
                .map(row -> row.get(column))
                .<Object>map(cell -> cell.equals("null") ? null : cell.replaceFirst("(?<=\\d) (?=\\d\\d:)", "T"))
                .toList();
    }
}
