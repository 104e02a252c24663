package dev.mullion.engine.plan;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.ValueType;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.engine.scalar.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** The columns of a plan in the making, input and computed. */
final class Slots {
    private final DictionaryProvider dictionaries;
    private final List<Field> fields;
    private final Map<Integer, ValueType> types = new HashMap<>();

    Slots(Schema input, DictionaryProvider dictionaries) {
        this.dictionaries = dictionaries;
        this.fields = new ArrayList<>(input.getFields());
    }

    int add(String name, ValueType type) {
        fields.add(type.toField(name));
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

    /** The term that reads a slot. */
    Term term(int slot) {
        ValueType type = types.computeIfAbsent(slot, at -> Column.typeOf(fields.get(at), dictionaries));
        return new Term(new Operation.Input(slot), List.of(), type);
    }
}
