package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.model.tree.Regex;
import org.junit.jupiter.api.Test;

class RegexTest {
    @Test
    void repeatsOfRepeatsAreRefusedBeforeTheyAreWrittenOut() {
        assertThatThrownBy(() -> Regex.compile("((a{1000}){1000}){1000}")).hasMessageContaining("too large");
        assertThatThrownBy(() -> Regex.compile("((a{1,1000}[)]){1000}\\)){1000}"))
                .hasMessageContaining("too large");
        assertThat(Regex.compile("(\\d{1,3}\\.){3}[0-9]{1,3}").matches("10.20.30.40"))
                .isTrue();
    }
}
