package dev.mullion.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs the examples of a page in order, in one folder. In a {@code console} block, each command follows a {@code $} and must
 * print the lines below it. In a shell block, each {@code ./mullion} command must succeed, and if a {@code text} block comes
 * right after, the last must print that.
 */
@DisabledOnOs(OS.WINDOWS)
@Timeout(300)
class ManualTest {
    private static final Pattern BLOCK =
            Pattern.compile("(?ms)^```(console|sh|bash|shell)\n(.*?)^```\n(?:\\s*^```text\n(.*?)^```)?");

    /** A command goes on past a line's end inside quotes and after a backslash. */
    private static final String COMMAND = "(?:'[^']*+'|\"[^\"]*+\"|\\\\.| #[^\n]*+|[^\n])++";

    private static final Pattern PROMPTED = Pattern.compile("(?ms)^\\$ (" + COMMAND + ")\n(.*?)(?=^\\$ |\\z)");
    private static final Pattern LAUNCHED = Pattern.compile("(?ms)^\\./mullion " + COMMAND);

    @TempDir
    Path home;

    /** The output is null where the page does not show it. */
    private record Example(String command, String output) {}

    @ParameterizedTest
    @ValueSource(
            strings = {"README.md", "docs/command-line.md", "docs/files.md", "docs/large-inputs.md", "docs/streams.md"})
    void everyExamplePrintsWhatThePageShows(String page) throws Exception {
        Installation.unpackInto(home);
        Files.createSymbolicLink(
                home.resolve("examples"), Path.of("../examples").toAbsolutePath());
        List<Example> examples = examples(Files.readString(Path.of("..", page)));
        assertThat(examples).isNotEmpty();
        for (Example example : examples) {
            Process process = Installation.bash(home, "-o", "pipefail", "-c", example.command())
                    .redirectErrorStream(true)
                    .start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.waitFor())
                    .as("%s%n%s", example.command(), output)
                    .isZero();
            if (example.output() != null) {
                assertThat(output).as(example.command()).isEqualTo(example.output());
            }
        }
    }

    private static List<Example> examples(String page) {
        List<Example> examples = new ArrayList<>();
        BLOCK.matcher(page).results().forEach(block -> {
            if (block.group(1).equals("console")) {
                PROMPTED.matcher(block.group(2))
                        .results()
                        .forEach(found -> examples.add(new Example(found.group(1), found.group(2))));
            } else {
                List<String> commands = LAUNCHED.matcher(block.group(2))
                        .results()
                        .map(MatchResult::group)
                        .toList();
                for (int i = 0; i < commands.size(); i++) {
                    examples.add(new Example(commands.get(i), i == commands.size() - 1 ? block.group(3) : null));
                }
            }
        });
        return examples;
    }
}
