package dev.mullion.io.csv;

import dev.mullion.engine.plan.ColumnUse;
import dev.mullion.model.DataException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Settles how each surveyed column is read, which depends on what the plan does with it. */
final class ColumnTyping {
    private final String file;
    private final CsvSettings settings;
    private final List<ColumnSurvey> columns;
    private final List<ColumnParser> parsers = new ArrayList<>();
    private final List<String> doubtsLeftAsText = new ArrayList<>();
    private final ColumnUse use;

    ColumnTyping(TableSurvey survey, String file, CsvSettings settings) {
        this.file = file;
        this.settings = settings;
        this.columns = survey.keptColumns();
        columns.forEach(column -> parsers.add(column.parser(file)));
        ColumnUse asInferred = useOf(parsers);
        this.use = asInferred.fits() ? asInferred : typeEmptyColumns();
        for (int i = 0; i < columns.size(); i++) {
            ColumnSurvey column = columns.get(i);
            Doubt doubt = column.doubt();
            if (doubt != null && use.read().contains(i)) {
                DataException refusal = survey.refusal(column, doubt);
                if (settings.plan() == null || !use.fits() || isNamed(i, parsers)) {
                    throw refusal;
                }
                // Only a wildcard or a position reaches it, as in DISTINCT *, and text will do.
                doubtsLeftAsText.add(refusal.getMessage() + "; it is compared as text");
            } else if (settings.csvOutput() && !use.read().contains(i) && column.hasManySpellings()) {
                parsers.set(i, parsers.get(i).verbatim());
            }
        }
    }

    private ColumnUse useOf(List<ColumnParser> candidates) {
        return settings.useOf(candidates.stream().map(ColumnParser::field).toList());
    }

    /**
     * Columns without values are text if the plan takes that. If not, those that it names are of the null type, even
     * where it only copies them; and if that is not enough, so are those that it reads through a wildcard.
     */
    private ColumnUse typeEmptyColumns() {
        List<ColumnParser> nulls = IntStream.range(0, columns.size())
                .mapToObj(i -> columns.get(i).isUntyped() ? parsers.get(i).ofNulls() : parsers.get(i))
                .toList();
        ColumnUse withNulls = useOf(nulls);
        if (withNulls.fits()) {
            IntStream.range(0, columns.size())
                    .filter(i -> columns.get(i).isUntyped() && isNamed(i, nulls))
                    .forEach(i -> parsers.set(i, nulls.get(i)));
            ColumnUse withNamedNulls = useOf(parsers);
            if (withNamedNulls.fits()) {
                return withNamedNulls;
            }
        }
        withNulls.read().forEach(i -> parsers.set(i, nulls.get(i)));
        return withNulls;
    }

    /** Whether a plan that fits these columns needs this one to be there. */
    private boolean isNamed(int column, List<ColumnParser> fitting) {
        List<ColumnParser> others = new ArrayList<>(fitting);
        others.remove(column);
        return !useOf(others).fits();
    }

    List<ColumnParser> parsers() {
        return List.copyOf(parsers);
    }

    /** Where the types change what the plan sees or gives back. */
    List<String> warnings(SurveyedChunks chunks) throws IOException {
        List<String> warnings = new ArrayList<>(doubtsLeftAsText);
        List<KeySpellings> keys = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            ColumnSurvey column = columns.get(i);
            ArrowType type = parsers.get(i).field().getType();
            boolean read = use.read().contains(i);
            if (type instanceof ArrowType.Utf8 && read && settings.plan() != null) {
                column.paddingWarning(file).ifPresent(warnings::add);
            } else if (type instanceof ArrowType.FloatingPoint && column.isInferred()) {
                if (read || use.copied().contains(i)) {
                    column.lossWarning(file).ifPresent(warnings::add);
                }
                if (use.keys().contains(i)) {
                    keys.add(new KeySpellings(parsers.get(i)));
                }
            }
        }
        warnings.addAll(KeySpellings.warnings(keys, chunks, file, settings.threads()));
        return warnings;
    }
}
