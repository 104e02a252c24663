package dev.mullion.io.json;

import dev.mullion.engine.plan.ColumnUse;
import dev.mullion.io.csv.CsvSettings;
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
    private final CsvSettings settings;
    private final List<ColumnSurvey> surveys;
    private final List<Optional<Doubt>> doubts;
    private final List<Column> columns;
    private final List<Integer> empty;
    private final ColumnUse use;

    ColumnTyping(ObjectSurvey rows, CsvSettings settings) {
        this.settings = settings;
        this.surveys = rows.surveys();
        this.doubts =
                surveys.stream().map(survey -> survey.doubts().findFirst()).toList();
        this.columns = new ArrayList<>(rows.columns());
        this.empty = positions()
                .filter(i -> columns.get(i).field().getType() instanceof ArrowType.Null)
                .boxed()
                .toList();
        positions().filter(i -> doubts.get(i).isPresent()).forEach(i -> columns.set(i, asText(columns.get(i))));
        this.use = typeEmptyColumns();
    }

    /**
     * Columns without values are text if the plan takes that. If not, those that it names are of the null type; and if
     * that is not enough, so are those that it reads through a wildcard.
     */
    private ColumnUse typeEmptyColumns() {
        List<Column> nulls = List.copyOf(columns);
        empty.forEach(i -> columns.set(i, asText(nulls.get(i))));
        ColumnUse withText = useOf(columns);
        if (withText.fits()) {
            return withText;
        }
        ColumnUse withNulls = useOf(nulls);
        if (withNulls.fits()) {
            empty.stream().filter(i -> isNamed(i, nulls)).forEach(i -> columns.set(i, nulls.get(i)));
            ColumnUse withNamedNulls = useOf(columns);
            if (withNamedNulls.fits()) {
                return withNamedNulls;
            }
        }
        withNulls.read().forEach(i -> columns.set(i, nulls.get(i)));
        return withNulls;
    }

    /** Refuses a doubtful column that the plan names, and warns where types change what it sees or gives back. */
    List<Column> checkedColumns(Consumer<String> warnings) {
        for (int i = 0; i < columns.size(); i++) {
            Doubt doubt = doubts.get(i).orElse(null);
            if (doubt != null && use.read().contains(i)) {
                if (settings.plan() == null || !use.fits() || isNamed(i, columns)) {
                    throw doubt.refusal();
                }
                // Only a wildcard or a position reaches it, as in DISTINCT *, and text will do.
                warnings.accept(doubt.refusal().getMessage() + "; it is compared as text");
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

    private ColumnUse useOf(List<Column> candidates) {
        return settings.useOf(candidates.stream().map(Column::field).toList());
    }

    /** Whether a plan that fits these columns needs this one to be there. */
    private boolean isNamed(int column, List<Column> fitting) {
        List<Column> others = new ArrayList<>(fitting);
        others.remove(column);
        return !useOf(others).fits();
    }

    private IntStream positions() {
        return IntStream.range(0, surveys.size());
    }

    private static Column asText(Column column) {
        return Column.scalar(column.name(), ArrowType.Utf8.INSTANCE);
    }
}
