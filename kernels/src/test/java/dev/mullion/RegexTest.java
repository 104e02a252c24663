package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.model.MullionException;
import dev.mullion.model.tree.Regex;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RegexTest {
    @Test
    void repeatsOfRepeatsAreRefusedBeforeTheyAreWrittenOut() {
        assertThatThrownBy(() -> Regex.compile("((a{1000}){1000}){1000}")).hasMessageContaining("too large");
        assertThatThrownBy(() -> Regex.compile("((a{1,1000}[)]){1000}\\)){1000}"))
                .hasMessageContaining("too large");
        assertThat(Regex.compile("(\\d{1,3}\\.){3}[0-9]{1,3}").matches("10.20.30.40"))
                .isTrue();
    }

    /** Whether such a pattern overflows depends on the stack, so a small one makes sure. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "regexp_matches(s, '@')",
                "regexp_extract(s, '@')",
                "regexp_replace(s, '@', '')",
                "SELECT COLUMNS('@')"
            })
    void aPatternThatOverflowsTheStackIsAClearError(String request) {
        WindowPlan plan = Mullion.sql(request.replace("@", "(?:a?b?c?d?e?f?g?h?i?j?){1000}s"));
        FutureTask<TestTable> task =
                new FutureTask<>(() -> Run.DEFAULT.withThreads(1).apply(plan, Tables.of("s utf8", "s")));
        new Thread(null, task, "small stack", 256 << 10).start();
        assertThatThrownBy(task::get)
                .cause()
                .isInstanceOf(MullionException.class)
                .hasMessageContaining("so many optional parts");
    }
}
