package dev.mullion.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each Java block of the manual is the code between a {@code region} and an {@code endregion} comment in a test of some
 * module. Only the layout may differ. A page leaves out the lines that are marked {@code // hidden}.
 */
class JavaSnippetsTest {
    private static final Pattern REGION =
            Pattern.compile("^ *// region\\b[^\\n]*(.*?)^ *// endregion", Pattern.MULTILINE | Pattern.DOTALL);
    private static final Set<String> REGIONS = new HashSet<>();

    @BeforeAll
    static void readRegions() throws IOException {
        try (Stream<Path> modules = Files.list(Page.ROOT)) {
            for (Path tests : modules.map(module -> module.resolve("src/test/java"))
                    .filter(Files::isDirectory)
                    .toList()) {
                try (Stream<Path> files = Files.walk(tests)) {
                    files.filter(file -> file.toString().endsWith("Test.java"))
                            .flatMap(file -> REGION.matcher(Page.read(file)).results())
                            .forEach(region ->
                                    REGIONS.add(withoutLayout(region.group(1).replaceAll("(?m)^.*// hidden$", ""))));
                }
            }
        }
    }

    static Stream<Arguments> snippets() throws IOException {
        return Page.all().stream()
                .flatMap(page -> page.blocks().stream()
                        .filter(block -> block.language().equals("java"))
                        .map(block -> Arguments.of(page.name(), block.text())));
    }

    @ParameterizedTest(name = "{0} {index}")
    @MethodSource("snippets")
    void isARegionOfATest(String page, String snippet) {
        assertThat(REGIONS)
                .withFailMessage("No test has this block of %s between // region and // endregion:%n%s", page, snippet)
                .contains(withoutLayout(snippet));
    }

    private static String withoutLayout(String code) {
        return code.strip().replaceAll("\\s+", " ").replace("( ", "(").replace(" .", ".");
    }
}
