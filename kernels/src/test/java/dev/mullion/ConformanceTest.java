package dev.mullion;

import dev.mullion.testing.Cases;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ConformanceTest {
    @TestFactory
    Stream<DynamicTest> randomRequests() {
        return Cases.of("/cases/sql.jsonl", "sql", Mullion::sql);
    }

    @TestFactory
    Stream<DynamicTest> pitfalls() {
        return Cases.of("/cases/pitfalls.jsonl", "sql", Mullion::sql);
    }

    @TestFactory
    Stream<DynamicTest> exact() {
        return Cases.of("/cases/exact.jsonl", "sql", Mullion::sql);
    }

    @TestFactory
    Stream<DynamicTest> faults() {
        return Stream.concat(
                Cases.of("/cases/faults.jsonl", "sql", Mullion::sql),
                Cases.of("/cases/faults.jsonl", "vega", Mullion::vega));
    }
}
