package dev.mullion.dialect.common;

import dev.mullion.model.tree.Spelling;
import dev.mullion.model.tree.Step;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** The columns that a translation may name: those of its input, and those that it has added so far. */
public final class Catalog {
    private final Step.Scope input;
    private final Set<String> names;
    private final Map<String, Family> added;

    public Catalog(Step.Scope input) {
        this(input, input.names(), Map.of());
    }

    private Catalog(Step.Scope input, Collection<String> names, Map<String, Family> added) {
        this.input = input;
        this.names = new LinkedHashSet<>(names);
        this.added = new HashMap<>(added);
    }

    public Catalog copy() {
        return new Catalog(input, names, added);
    }

    /** The type of a column. An unknown one is refused with the code. */
    public Family familyOf(Name column, String code) {
        if (!names.contains(column.text())) {
            throw column.refusal("unknown column " + column + Spelling.hint(column.text(), names), code);
        }
        Family family = added.get(column.text());
        return family == null ? Family.of(input.typeOf(column.column())) : family;
    }

    /** Adds a column. A name that is in use is refused with the code. */
    public void add(Name column, Family family, String code) {
        if (!names.add(column.text())) {
            throw column.refusal("there is already a column named " + column + "; choose another name", code);
        }
        added.put(column.text(), family);
    }
}
