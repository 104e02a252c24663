package dev.mullion.io.json;

import com.fasterxml.jackson.core.JsonToken;
import dev.mullion.model.DataException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/** Moves values from the parser into a vector. A slot that is never loaded is null. */
sealed interface ValueLoader permits ScalarLoader, ValueLoader.OfList, ValueLoader.OfStruct, ValueLoader.Members {
    /** Stores the value at the cursor, which is not null, and moves to its end. Slots are loaded in rising order. */
    void load(RowCursor cursor, int slot) throws IOException;

    private static ValueLoader of(Column column, FieldVector vector) {
        if (vector instanceof ListVector list) {
            return new OfList(list, of(column.children().get(0), list.getDataVector()));
        } else if (vector instanceof StructVector struct) {
            return new OfStruct(struct, members(column.children(), struct.getChildrenFromFields()));
        }
        return new ScalarLoader(column, vector);
    }

    /** A loader of objects that has a vector for each of these columns, and passes over any other key. */
    static Members members(List<Column> columns, List<FieldVector> vectors) {
        Map<String, ValueLoader> byKey = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            byKey.put(columns.get(i).name(), of(columns.get(i), vectors.get(i)));
        }
        return new Members(byKey);
    }

    static DataException changedFile(RowCursor cursor) {
        return cursor.place().refusal("the file changed while it was being read");
    }

    record Members(Map<String, ValueLoader> byKey) implements ValueLoader {
        @Override
        public void load(RowCursor cursor, int slot) throws IOException {
            for (String key = cursor.nextKey(); key != null; key = cursor.nextKey()) {
                ValueLoader loader = byKey.get(key);
                if (loader == null || cursor.token() == JsonToken.VALUE_NULL) {
                    cursor.skip();
                } else {
                    loader.load(cursor, slot);
                }
            }
        }
    }

    record OfStruct(StructVector vector, Members members) implements ValueLoader {
        @Override
        public void load(RowCursor cursor, int slot) throws IOException {
            if (cursor.token() != JsonToken.START_OBJECT) {
                throw changedFile(cursor);
            }
            vector.setIndexDefined(slot);
            members.load(cursor, slot);
        }
    }

    record OfList(ListVector vector, ValueLoader items) implements ValueLoader {
        @Override
        public void load(RowCursor cursor, int slot) throws IOException {
            if (cursor.token() != JsonToken.START_ARRAY) {
                throw changedFile(cursor);
            }
            int start = vector.startNewValue(slot);
            int count = 0;
            for (; cursor.nextItem(); count++) {
                if (cursor.token() != JsonToken.VALUE_NULL) {
                    items.load(cursor, start + count);
                }
            }
            vector.endValue(slot, count);
        }
    }
}
