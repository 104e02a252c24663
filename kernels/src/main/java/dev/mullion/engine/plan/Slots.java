package dev.mullion.engine.plan;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Operation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** The columns of a plan in the making, input and computed. */
final class Slots {
    private final DictionaryProvider dictionaries;
    private final List<Field> fields;
    private final Map<Integer, ValueType> types = new HashMap<>();
    private final int inputCount;
    private final DictionaryMetadata dictionaryMetadata;
    private final Set<Integer> read = new HashSet<>();
    private final Set<Integer> keys = new HashSet<>();

    Slots(Schema input, DictionaryProvider dictionaries) {
        this.dictionaries = dictionaries;
        this.fields = new ArrayList<>(input.getFields());
        this.inputCount = fields.size();
        this.dictionaryMetadata = new DictionaryMetadata(fields);
    }

    int add(String name, ValueType type) {
        fields.add(dictionaryMetadata.addTo(type.toField(name)));
        types.put(fields.size() - 1, type);
        return fields.size() - 1;
    }

    List<Field> fields() {
        return List.copyOf(fields);
    }

    Field field(int slot, String name) {
        Field field = fields.get(slot);
        return name.equals(field.getName()) ? field : new Field(name, field.getFieldType(), field.getChildren());
    }

    String name(int slot) {
        return fields.get(slot).getName();
    }

    /** The type of a field's values, at any depth of the input. */
    ValueType typeOf(Field field) {
        return Column.typeOf(field, dictionaries);
    }

    /** The expression that reads a slot. */
    BoundExpr expr(int slot) {
        read.add(slot);
        ValueType type = types.computeIfAbsent(slot, at -> typeOf(fields.get(at)));
        return new BoundExpr(new Operation.Input(slot), List.of(), type);
    }

    /** Notes that rows are partitioned, sorted or told apart by an expression. */
    void noteKey(BoundExpr key) {
        if (key.operation() instanceof Operation.Input input) {
            keys.add(input.slot());
        }
    }

    /** What has been done with the input's columns so far. */
    ColumnUse use(boolean fits, List<Integer> results) {
        return new ColumnUse(fits, inputs(read), inputs(keys), inputs(results));
    }

    private Set<Integer> inputs(Collection<Integer> slots) {
        return Collections.unmodifiableSet(new TreeSet<>(slots).headSet(inputCount));
    }
}
