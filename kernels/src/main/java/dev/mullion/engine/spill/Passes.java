package dev.mullion.engine.spill;

import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Stage;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Which input columns a run takes from which pass.
 *
 * @param kept the columns that the first pass keeps
 * @param passed the columns that a second pass adds to the result; if none, there is no second pass
 * @param numbersRows whether rows carry their numbers, to tell the second pass which are left or an error where it is
 */
record Passes(List<Integer> kept, List<Integer> passed, boolean numbersRows) {
    /** A second pass goes forward only, so it cannot serve a plan that sorts. */
    static Passes of(Plan plan, int columns, boolean canReadTwice) {
        Set<Integer> read =
                plan.stages().stream().flatMap(stage -> stage.reads().stream()).collect(Collectors.toSet());
        Set<Integer> shown = Set.copyOf(plan.results());
        List<Integer> all = IntStream.range(0, columns).boxed().toList();
        List<Integer> passed = all.stream().filter(shown::contains).toList();
        if (!canReadTwice || read.containsAll(passed) || plan.stages().stream().anyMatch(Stage::reordersRows)) {
            return new Passes(
                    all.stream()
                            .filter(slot -> read.contains(slot) || shown.contains(slot))
                            .toList(),
                    List.of(),
                    false);
        }
        return new Passes(
                all.stream().filter(read::contains).toList(),
                passed,
                plan.stages().stream().anyMatch(Stage::changesRows));
    }

    /** The same, with numbered rows if a value may fail once rows have been dropped or moved. */
    Passes tracingFailures(Plan plan) {
        boolean computesAfterSelection = plan.stages().stream()
                .dropWhile(stage -> !stage.changesRows())
                .skip(1)
                .anyMatch(stage -> !stage.assignments().isEmpty());
        return new Passes(kept, passed, numbersRows || computesAfterSelection);
    }

    /** The same, but what the first pass has kept reaches the result from there, and is not decoded twice. */
    Passes withoutRereading() {
        Set<Integer> atHand = Set.copyOf(kept);
        return new Passes(
                kept, passed.stream().filter(column -> !atHand.contains(column)).toList(), numbersRows);
    }

    /** The columns that the first pass reads: those that it keeps, and those whose dictionaries the result needs whole. */
    List<Integer> firstReading(Schema input) {
        return Stream.concat(
                        kept.stream(),
                        passed.stream()
                                .filter(column ->
                                        hasDictionary(input.getFields().get(column))))
                .distinct()
                .sorted()
                .toList();
    }

    private static boolean hasDictionary(Field field) {
        return field.getDictionary() != null || field.getChildren().stream().anyMatch(Passes::hasDictionary);
    }
}
