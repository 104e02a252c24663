package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.model.DataException;
import dev.mullion.testing.Run;
import dev.mullion.testing.TestColumn;
import dev.mullion.testing.TestTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Calls on a table, run one way, and held against the slow evaluator. */
record Trial(TestTable table, List<CallCase> calls, boolean typed, Run run) {
    /** Calls that overflow must each be refused; the others run as one request. A failure is shrunk before it is shown. */
    void check() {
        if (fault().isPresent()) {
            Trial smallest = shrunk();
            throw new AssertionError(
                    smallest.fault().or(this::fault).orElse("a fault that does not repeat") + "\n" + smallest);
        }
    }

    private Optional<String> fault() {
        Map<CallCase, List<Object>> expected = new LinkedHashMap<>();
        try {
            for (CallCase call : calls) {
                SlowEvaluator.evaluate(table, call)
                        .ifPresentOrElse(values -> expected.put(call, values), () -> assertOverflows(call));
            }
            List<CallCase> fitting = List.copyOf(expected.keySet());
            if (!fitting.isEmpty()) {
                TestTable result = run.apply(CallCase.plan(fitting, typed), table);
                table.columns()
                        .forEach(column -> assertThat(result.values(column.name()))
                                .as(column.name())
                                .isEqualTo(column.values()));
                for (int i = 0; i < fitting.size(); i++) {
                    assertResult(table, fitting.get(i), expected.get(fitting.get(i)), result.column("r" + i));
                }
            }
            return Optional.empty();
        } catch (AssertionError e) {
            return Optional.of(e.getMessage());
        } catch (RuntimeException e) {
            return Optional.of(e + " " + Stream.of(e.getStackTrace()).limit(6).toList());
        }
    }

    private void assertOverflows(CallCase call) {
        assertThatThrownBy(() -> run.apply(CallCase.plan(List.of(call), typed), table), "%s overflows", call)
                .isInstanceOf(DataException.class)
                .hasMessageContaining("overflow");
    }

    static void assertResult(TestTable table, CallCase call, List<Object> expected, TestColumn actual) {
        assertThat(actual.type()).as("type of %s", call).isEqualTo(SlowEvaluator.resultType(table, call));
        assertValues(call, expected, actual.values());
    }

    static void assertValues(CallCase call, List<Object> expected, List<Object> actual) {
        assertThat(actual).hasSameSizeAs(expected);
        for (int row = 0; row < expected.size(); row++) {
            if (!Estimate.admits(expected.get(row), actual.get(row))) {
                throw new AssertionError(call.function() + " is " + actual.get(row) + " on row " + row + ", expected "
                        + expected.get(row) + ", in " + call);
            }
        }
    }

    private Trial shrunk() {
        Trial smallest = this;
        for (CallCase call : calls) {
            smallest = smallest.orSimpler(new Trial(table, List.of(call), typed, run));
        }
        for (UnaryOperator<Run> simplify : List.<UnaryOperator<Run>>of(
                Run::withBatches, r -> r.withThreads(1), r -> r.withTileRows(Run.DEFAULT.tileRows()))) {
            smallest = smallest.orSimpler(new Trial(table, smallest.calls, typed, simplify.apply(smallest.run)));
        }
        for (int cut = table.rowCount() / 2; cut > table.rowCount() / 400; cut /= 2) {
            for (int start = smallest.table.rowCount() - cut; start >= 0; start -= cut) {
                List<Integer> rows = new ArrayList<>(
                        IntStream.range(0, smallest.table.rowCount()).boxed().toList());
                rows.subList(start, start + cut).clear();
                smallest =
                        smallest.orSimpler(new Trial(smallest.table.take(rows), smallest.calls, typed, smallest.run));
            }
        }
        return smallest;
    }

    private Trial orSimpler(Trial simpler) {
        return simpler.fault().isPresent() ? simpler : this;
    }

    @Override
    public String toString() {
        Set<String> words = Set.copyOf(List.of(calls.toString().split("\\W+", -1)));
        return calls + (typed ? ", typed, " : ", ") + run + ", " + table.rowCount() + " rows\n"
                + table.columns().stream()
                        .map(column -> words.contains(column.name())
                                ? column + "\n"
                                : column.name() + " " + column.type() + "; ")
                        .collect(Collectors.joining());
    }
}
