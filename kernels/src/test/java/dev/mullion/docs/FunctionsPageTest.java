package dev.mullion.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.engine.scalar.Scalars;
import dev.mullion.model.FunctionInfo;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The pages of functions list what the registries hold, and nothing else. */
class FunctionsPageTest {
    private static final Pattern NAME = Pattern.compile("`(\\w+)(?:\\([^`]*)?`");

    private static Page.Block firstTable(String page) {
        return new Page(page)
                .blocks().stream()
                        .filter(block -> block.language().equals(Page.Block.TABLE))
                        .findFirst()
                        .orElseThrow();
    }

    @Test
    void oneListsTheWindowFunctions() {
        assertThat(firstTable("docs/functions.md").text())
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
    void oneListsTheElementwiseFunctions() {
        List<String> listed = firstTable("docs/element-wise.md").rows().stream()
                .flatMap(row -> NAME.matcher(row.get(0)).results())
                .map(name -> name.group(1))
                .toList();
        assertThat(listed).hasSameElementsAs(Scalars.names());
    }
}
