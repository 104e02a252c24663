package dev.mullion.io.json;

import dev.mullion.engine.plan.ColumnUse;
import dev.mullion.io.csv.CsvSettings;
import dev.mullion.io.csv.PlanTyping;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Settles doubtful and empty columns by what the plan does with them, under the same rules as for CSV. */
final class ColumnTyping {
    private final List<ColumnSurvey> surveys;
    private final List<Optional<Doubt>> doubts;
    private final List<Column> columns;
    private final Set<Integer> empty;
    private final PlanTyping typing;

    ColumnTyping(ObjectSurvey rows, CsvSettings settings) {
        this.surveys = rows.surveys();
        this.doubts =
                surveys.stream().map(survey -> survey.doubts().findFirst()).toList();
        this.columns = new ArrayList<>(rows.columns());
        this.empty = positions()
                .filter(i -> columns.get(i).field().getType() instanceof ArrowType.Null)
                .boxed()
                .collect(Collectors.toSet());
        List<Column> asText = positions()
                .mapToObj(i -> doubts.get(i).isPresent()
                                || (empty.contains(i) && settings.known().isEmpty())
                        ? asText(columns.get(i))
                        : columns.get(i))
                .toList();
        this.typing =
                new PlanTyping(settings, asText.stream().map(Column::field).toList(), empty::contains);
        positions().filter(i -> !typing.isNull(i)).forEach(i -> columns.set(i, asText.get(i)));
    }

    /** Refuses a doubtful column that the plan names, and warns where types change what it sees or gives back. */
    List<Column> checkedColumns(Consumer<String> warnings) {
        ColumnUse use = typing.use();
        for (int i = 0; i < columns.size(); i++) {
            Doubt doubt = doubts.get(i).orElse(null);
            if (doubt != null && use.read().contains(i)) {
                warnings.accept(typing.tolerate(i, doubt.refusal()));
            } else if (doubt == null && (use.read().contains(i) || use.copied().contains(i))) {
                surveys.get(i).lossWarnings().findFirst().ifPresent(warnings);
            }
            if (use.keys().contains(i) && surveys.get(i) instanceof InferredColumn column) {
                column.keyWarning().ifPresent(warnings);
            }
        }
        return List.copyOf(columns);
    }

    Set<String> emptyColumns() {
        return empty.stream().map(i -> columns.get(i).name()).collect(Collectors.toUnmodifiableSet());
    }

    private IntStream positions() {
        return IntStream.range(0, surveys.size());
    }

    private static Column asText(Column column) {
        return Column.scalar(column.name(), ArrowType.Utf8.INSTANCE);
    }
}
