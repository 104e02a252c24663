package dev.mullion.io.csv;

import dev.mullion.WindowPlan;
import dev.mullion.engine.plan.ColumnUse;
import dev.mullion.engine.plan.PlanAccess;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about a CSV or JSON file.
 *
 * @param plan the request that the table is read for, if known
 * @param csvOutput whether the plan's result is known to be written as CSV
 * @param partitionColumns for one of many files, the columns that their folders add
 */
public record CsvSettings(
        @Nullable Character delimiter,
        boolean decimalComma,
        @Nullable DateSpelling dateFormat,
        int skipRows,
        Map<String, String> types,
        boolean escapeFormulas,
        @Nullable WindowPlan plan,
        boolean csvOutput,
        Charset encoding,
        int threads,
        @Nullable List<Field> partitionColumns,
        KnownColumns known) {
    /**
     * What the plan does with a file's columns. Without a plan every column counts as read, and so it does if one of
     * many files lacks a column that the plan needs.
     */
    public ColumnUse useOf(List<Field> columns) {
        Set<Integer> all = IntStream.range(0, columns.size()).boxed().collect(Collectors.toSet());
        if (plan == null) {
            return new ColumnUse(true, all, Set.of(), all);
        } else if (partitionColumns == null) {
            return PlanAccess.columnUse(plan, new Schema(columns));
        }
        Stream<Field> added = partitionColumns.stream()
                .filter(key -> columns.stream().noneMatch(own -> own.getName().equals(key.getName())));
        ColumnUse use = PlanAccess.columnUse(
                plan, new Schema(Stream.concat(columns.stream(), added).toList()));
        Set<Integer> read = use.read().stream().filter(all::contains).collect(Collectors.toSet());
        return new ColumnUse(use.fits(), use.fits() ? read : all, use.keys(), use.copied());
    }

    /** The columns that are given a type, and that this file must therefore have. */
    public Set<String> requiredColumns() {
        return partitionColumns == null && known.isEmpty() ? types.keySet() : Set.of();
    }

    Notation notation() {
        return decimalComma ? Notation.COMMA : Notation.POINT;
    }
}
