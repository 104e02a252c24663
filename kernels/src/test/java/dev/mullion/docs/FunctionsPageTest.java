package dev.mullion.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.engine.scalar.Scalars;
import dev.mullion.model.FunctionInfo;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** docs/functions.md lists what the registries hold, and nothing else. */
class FunctionsPageTest {
    private static final Pattern NAME = Pattern.compile("`(\\w+)(?:\\([^`]*)?`");
    private final List<Page.Block> tables = new Page("docs/functions.md")
            .blocks().stream()
                    .filter(block -> block.language().equals(Page.Block.TABLE))
                    .toList();

    @Test
    void theFirstTableIsTheWindowFunctions() {
        assertThat(tables.get(0).text())
                .isEqualTo(Mullion.functions().stream()
                        .map(FunctionsPageTest::row)
                        .collect(Collectors.joining("", "| Function | Result | Meaning |\n|---|---|---|\n", "")));
    }

    private static String row(FunctionInfo function) {
        String aliases =
                function.aliases().stream().map(alias -> ", `" + alias + "`").collect(Collectors.joining());
        return "| `%s(%s)`%s | %s | %s |\n"
                .formatted(function.name(), function.parameters(), aliases, function.result(), function.summary());
    }

    @Test
    void theLastTableIsTheElementwiseFunctions() {
        List<String> listed = tables.get(tables.size() - 1).rows().stream()
                .flatMap(row -> NAME.matcher(row.get(0)).results())
                .map(name -> name.group(1))
                .toList();
        assertThat(listed).hasSameElementsAs(Scalars.names());
    }
}
