package dev.mullion.io.csv;

import dev.mullion.engine.plan.ColumnUse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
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
        PlanTyping typing = new PlanTyping(
                settings,
                parsers.stream().map(ColumnParser::field).toList(),
                i -> columns.get(i).isUntyped());
        this.use = typing.use();
        for (int i = 0; i < columns.size(); i++) {
            ColumnSurvey column = columns.get(i);
            Doubt doubt = column.doubt();
            if (typing.isNull(i)) {
                parsers.set(i, parsers.get(i).ofNulls());
            } else if (doubt != null && use.read().contains(i)) {
                doubtsLeftAsText.add(typing.tolerate(i, survey.refusal(column, doubt)));
            } else if (settings.csvOutput() && !use.read().contains(i) && column.hasManySpellings()) {
                parsers.set(i, parsers.get(i).verbatim());
            }
        }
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
