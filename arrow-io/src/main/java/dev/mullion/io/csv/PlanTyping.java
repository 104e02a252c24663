package dev.mullion.io.csv;

import dev.mullion.engine.plan.ColumnUse;
import dev.mullion.model.DataException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Settles the empty and the doubtful columns of a CSV or JSON file by what the plan does with them. */
public final class PlanTyping {
    private final CsvSettings settings;
    private final List<Field> asText;
    private final Set<Integer> nulls;
    private final ColumnUse use;

    /** @param asText the columns, with text as the type of those that are empty or in doubt */
    public PlanTyping(CsvSettings settings, List<Field> asText, IntPredicate isEmpty) {
        this.settings = settings;
        this.asText = asText;
        Set<Integer> empty =
                IntStream.range(0, asText.size()).filter(isEmpty).boxed().collect(Collectors.toSet());
        ColumnUse withText = settings.useOf(asText);
        nulls = withText.fits() ? Set.of() : chooseNulls(empty);
        use = withText.fits() ? withText : settings.useOf(withNulls(nulls));
    }

    /**
     * Columns without values are text if the plan takes that. If not, those that it names are of the null type, even
     * where it only copies them; and if that is not enough, so are those that it reads through a wildcard.
     */
    private Set<Integer> chooseNulls(Set<Integer> empty) {
        List<Field> allNulls = withNulls(empty);
        ColumnUse useOfNulls = settings.useOf(allNulls);
        Set<Integer> chosen = new HashSet<>();
        if (useOfNulls.fits()) {
            empty.stream().filter(column -> isNamed(column, allNulls)).forEach(chosen::add);
            if (settings.useOf(withNulls(chosen)).fits()) {
                return chosen;
            }
        }
        empty.stream().filter(useOfNulls.read()::contains).forEach(chosen::add);
        return chosen;
    }

    private List<Field> withNulls(Set<Integer> columns) {
        List<Field> fields = new ArrayList<>(asText);
        columns.forEach(i -> fields.set(i, Field.nullable(asText.get(i).getName(), ArrowType.Null.INSTANCE)));
        return fields;
    }

    /** Whether a plan that fits these columns needs this one to be there. */
    private boolean isNamed(int column, List<Field> fitting) {
        List<Field> others = new ArrayList<>(fitting);
        others.remove(column);
        return !settings.useOf(others).fits();
    }

    public ColumnUse use() {
        return use;
    }

    /** Whether a column is empty, and has the null type in place of text. */
    public boolean isNull(int column) {
        return nulls.contains(column);
    }

    /**
     * Throws the refusal of a doubtful column that the plan reads, unless only a wildcard or a position reaches it, as
     * in {@code DISTINCT *}. Then text will do, and this returns the warning.
     */
    public String tolerate(int column, DataException refusal) {
        if (settings.plan() == null || !use.fits() || isNamed(column, withNulls(nulls))) {
            throw refusal;
        }
        return refusal.getMessage() + "; it is compared as text";
    }
}
