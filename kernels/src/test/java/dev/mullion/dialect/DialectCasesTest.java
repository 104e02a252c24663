package dev.mullion.dialect;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.testing.Cases;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class DialectCasesTest {
    @TestFactory
    Stream<DynamicTest> pulse() {
        return cases("pulse", Mullion::pulse);
    }

    @TestFactory
    Stream<DynamicTest> ggaction() {
        return cases("ggaction", Mullion::ggaction);
    }

    @TestFactory
    Stream<DynamicTest> tamr() {
        return cases("tamr", Mullion::tamr);
    }

    @TestFactory
    Stream<DynamicTest> vega() {
        return cases("vega", Mullion::vega);
    }

    private static Stream<DynamicTest> cases(String dialect, Function<String, WindowPlan> parser) {
        return Stream.of("/cases/dialects.jsonl", "/cases/rules.jsonl")
                .flatMap(file -> Cases.of(file, dialect, parser));
    }
}
